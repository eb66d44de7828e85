import { createSignal } from "solid-js";
import type { NoteText } from "./notes";
import type { RuleText } from "./rules";

/** What is typed into a rule's form. `project` is the option that is picked, and `typed` the project that is spelled out. */
export type RuleFields = { text: string; category: string; project: string; typed: string };

/** An open form, with the text as it read when the form was opened. */
export type Edit<Fields, Saved> = { id: number; fields: Fields; opened: Saved };

type Drafts = {
  newRule?: RuleFields;
  ruleEdits?: Edit<RuleFields, RuleText>[];
  noteEdits?: Edit<NoteText, NoteText>[];
  ticked?: number[];
  /** The rule that is being made of the ticked notes, and what JFYI last suggested for it. */
  promotion?: { fields: RuleFields; suggested: RuleFields };
};

const STORED = "jfyi-drafts";

const [drafts, setDrafts] = createSignal<Drafts>(JSON.parse(sessionStorage.getItem(STORED) ?? "{}"));

/**
 * What the user has begun in Profile. It is kept apart from the rows that show it, so that it outlasts a list that
 * regroups, a visit to another page and a reload.
 */
export { drafts };

export function keepDrafts(changed: Drafts) {
  sessionStorage.setItem(STORED, JSON.stringify(setDrafts((kept) => ({ ...kept, ...changed }))));
}

export function forgetDrafts() {
  setDrafts({});
  sessionStorage.removeItem(STORED);
}

function edits<Fields, Saved>(all: () => Edit<Fields, Saved>[], keep: (edits: Edit<Fields, Saved>[]) => void) {
  return {
    ids: () => all().map((edit) => edit.id),
    of: (id: number) => all().find((edit) => edit.id === id),
    open: (edit: Edit<Fields, Saved>) => keep([...all(), edit]),
    change: (id: number, fields: Fields) => keep(all().map((edit) => (edit.id === id ? { ...edit, fields } : edit))),
    close: (id: number) => keep(all().filter((edit) => edit.id !== id)),
  };
}

export const ruleEdits = edits(
  () => drafts().ruleEdits ?? [],
  (ruleEdits) => keepDrafts({ ruleEdits }),
);

export const noteEdits = edits(
  () => drafts().noteEdits ?? [],
  (noteEdits) => keepDrafts({ noteEdits }),
);

/** A form that reappears because its row moved must not take the keyboard from another. */
export const isTyping = () => document.activeElement?.matches("textarea, input[type=text]") ?? false;
