import BookOpen from "lucide-solid/icons/book-open";
import FileText from "lucide-solid/icons/file-text";
import Flag from "lucide-solid/icons/flag";
import ListTodo from "lucide-solid/icons/list-todo";
import ShieldPlus from "lucide-solid/icons/shield-plus";
import type { Action, Card } from "../../bridge/model";
import { describe } from "../../widgets/guards/guards";

/** How each kind of card looks, and what it is called in each state. */
export const CARD_KINDS = {
  "task.create": { Icon: ListTodo, noun: "Task", open: "Proposed task", button: "Create task", done: "Task created" },
  "plan.create": {
    Icon: FileText,
    noun: "Plan",
    open: "Plan ready for review",
    button: "Review plan",
    done: "Plan approved",
  },
  "knowledge.flag": { Icon: Flag, noun: "Flag", open: "Worth keeping", button: "Capture", done: "Sent for capture" },
  "knowledge.review": {
    Icon: BookOpen,
    noun: "Entry",
    open: "Knowledge ready for review",
    button: "Review entry",
    done: "Entry accepted",
  },
  "rule.propose": { Icon: ShieldPlus, noun: "Rule", open: "Proposed rule", button: "Save rule", done: "Rule saved" },
} satisfies Record<Action["type"], unknown>;

/** How a closed card ended. A cancelled card with a reason was closed from the editor, not by its Cancel button. */
export function outcomeOf({ action, state, reason }: Card): string {
  if (state === "confirmed") return CARD_KINDS[action.type].done;
  if (state === "cancelled" && reason) return action.type === "plan.create" ? "Changes requested" : "Entry discarded";
  return `${CARD_KINDS[action.type].noun} ${state}`;
}

export const isOpen = (card: Card) => card.state === "pending" || card.state === "failed";

/** What the card is about, in the agent's words. */
export function subjectOf(action: Action): string {
  switch (action.type) {
    case "task.create":
      return action.payload.title;
    case "plan.create":
      return action.payload.goal;
    case "knowledge.flag":
      return action.payload.summary;
    case "knowledge.review":
      return action.payload.summary ?? action.payload.name;
    case "rule.propose":
      return action.payload.text;
  }
}

/** The files or guards that the card names. */
export function referencesOf(action: Action): string[] {
  switch (action.type) {
    case "task.create":
      return [];
    case "plan.create":
      return [action.payload.slug];
    case "knowledge.flag":
      return action.payload.contextPaths ?? [];
    case "knowledge.review":
      return action.payload.summary ? [action.payload.name] : [];
    case "rule.propose":
      return action.payload.guards.map(describe);
  }
}

export const descriptionOf = (action: Action) => (action.type === "task.create" && action.payload.description) || "";
