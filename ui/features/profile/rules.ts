import { call, change, type Rest } from "../../state/jfyi/rest";
import type { Note } from "./notes";

export type RuleText = {
  text: string;
  category: string;
  scope: "global" | "project";
  project_id: string | null;
};

export type Rule = RuleText & { id: number; confidence: number; source_note_ids: number[]; enabled: boolean };

export type ListedRule = Rule & {
  /** The projects whose own rules take its place. */
  displaced_in: string[];
  /** The projects where it does not fit the budget. `null`: even where no project has rules of its own. */
  left_out_in: (string | null)[];
};

type Effect = {
  created_at: string;
  evidence: Note[];
  sessions: { session_id: string; agent_name: string; given_at: string }[];
  total_sessions: number;
  fetches: { times: number; last_at: string } | null;
  similar_before: number;
  similar_after: number;
  repeats: Note[];
};

/** JFYI's draft of a rule from notes. */
type Suggestion = Omit<RuleText, "scope"> & { notes_disagree: boolean };

export type Warning = { type: "duplicate" | "displaces"; rule_id: number; rule_text: string };

/** The category of a rule or note that has none. */
export const DEFAULT_CATEGORY = "general";

const RULES = "/profile/rules";

export const inProject = (project: string) => `?project_context=${encodeURIComponent(project)}`;

export const projectsOf = (owned: (Rule | Note)[]) => [...new Set(owned.flatMap((it) => it.project_id ?? []))];

export const textOf = ({ text, category, scope, project_id }: RuleText): RuleText => ({
  text,
  category,
  scope,
  project_id,
});

export const rulesApi = (rest: Rest) => ({
  list: () => call<ListedRule[]>(rest, "GET", `${RULES}/overview`),
  effect: (rule: Rule) => call<Effect>(rest, "GET", `${RULES}/${rule.id}/effect`),
  /** What JFYI warns of, and the project that it would save the rule for. */
  validate: (draft: Partial<Rule>) =>
    call<{ warnings: Warning[]; project_id: string | null }>(rest, "POST", `${RULES}/validate`, draft),
  suggest: (note_ids: number[]) => call<Suggestion>(rest, "POST", `${RULES}/draft`, { note_ids }),
  add: (rule: Partial<Rule>) => change<Rule>(rest, "POST", RULES, rule),
  /** JFYI refuses if the rule no longer reads as `expected`. */
  edit: (id: number, rule: RuleText, { text, category, project_id }: RuleText) =>
    change(rest, "PUT", `${RULES}/${id}`, { ...rule, expected: { text, category, project_id } }),
  enable: (rule: Rule, enabled: boolean) => change(rest, "PUT", `${RULES}/${rule.id}`, { enabled }),
  moveNotes: (id: number, moves: { add: number[] } | { remove: number[] }) =>
    change(rest, "POST", `${RULES}/${id}/notes`, moves),
  remove: (rule: Rule) => change(rest, "DELETE", `${RULES}/${rule.id}`),
});
