import type { Note, Rule } from "../../bridge/jfyi";
import type { Guard } from "../../bridge/model";
import { call, change } from "./rest";

export type RuleText = Pick<Rule, "text" | "category" | "scope" | "project_id" | "guards" | "send_back">;

/** The category of a rule or note that has none. */
export const DEFAULT_CATEGORY = "general";

export const projectsOf = (owned: (Rule | Note)[]) => [...new Set(owned.flatMap((it) => it.project_id ?? []))];

/** The guards are copied, because a query changes its value in place. */
export const textOf = ({ text, category, scope, project_id, guards, send_back }: RuleText): RuleText => ({
  text,
  category,
  scope,
  project_id,
  guards: guards.map((guard) => ({ ...guard })),
  send_back,
});

export const rulesApi = {
  list: () => call("GET /profile/rules/overview"),
  effect: (rule: Rule) => call("GET /profile/rules/{id}/effect", { path: rule }),
  /** JFYI's warnings about a rule, and the project that it would save the rule for. */
  validate: (body: Partial<Rule>) => call("POST /profile/rules/validate", { body }),
  /** What the guards say of a command. It fails with the cause if one of them is bad. */
  tryGuards: (guards: Guard[], command = "") => call("POST /guards/try", { body: { guards, command } }),
  suggest: (note_ids: number[]) => call("POST /profile/rules/draft", { body: { note_ids } }),
  add: (body: Partial<Rule>) => change("POST /profile/rules", { body }),
  /** JFYI refuses if the rule no longer equals `expected`. */
  edit: (id: number, rule: RuleText, { text, category, project_id, guards, send_back }: RuleText) =>
    change("PUT /profile/rules/{id}", {
      path: { id },
      body: { ...rule, expected: { text, category, project_id, guards, send_back } },
    }),
  enable: (rule: Rule, enabled: boolean) => change("PUT /profile/rules/{id}", { path: rule, body: { enabled } }),
  moveNotes: (id: number, body: { add?: number[]; remove?: number[] }) =>
    change("POST /profile/rules/{id}/notes", { path: { id }, body }),
  remove: (rule: Rule) => change("DELETE /profile/rules/{id}", { path: rule }),
};
