import type { Note } from "./notes";
import { call, change, type Rest } from "./rest";

export type RuleText = {
  text: string;
  category: string;
  scope: "global" | "project";
  project_id: string | null;
};

export type Rule = RuleText & { id: number; confidence: number; source_note_ids: number[]; enabled: boolean };

export type ListedRule = Rule & {
  /** The projects whose own rules take its place. */
  displacedIn: string[];
  /** The projects where it does not fit the budget. `null`: even where no project has rules of its own. */
  leftOutIn: (string | null)[];
};

type Effect = {
  created_at: string;
  evidence: Note[];
  sessions: { session_id: string; agent_name: string; given_at: string }[];
  total_sessions: number;
  similar_before: number;
  similar_after: number;
  repeats: Note[];
};

export type Warning = { type: "duplicate" | "displaces"; rule_id: number; rule_text: string };

/** The category of a rule or note that has none. */
export const GENERAL = "general";

const RULES = "/profile/rules";

export const inProject = (project: string) => `?project_context=${encodeURIComponent(project)}`;

export const projectsOf = (owned: (Rule | Note)[]) => [...new Set(owned.flatMap((it) => it.project_id ?? []))];

export const rulesApi = (rest: Rest) => ({
  /** JFYI decides what displaces what and what fits, so it is asked about each project that has rules. */
  async list(): Promise<ListedRule[]> {
    const rules = await call<Rule[]>(rest, "GET", RULES);
    const leftOut = async (query: string) =>
      new Set((await call<{ left_out_rule_ids: number[] }>(rest, "GET", `${RULES}/budget${query}`)).left_out_rule_ids);
    const leftOutEverywhere = await leftOut("");
    const projects = await Promise.all(
      projectsOf(rules).map(async (key) => {
        const inForce = await call<Rule[]>(rest, "GET", RULES + inProject(key));
        return { key, inForce: new Set(inForce.map((rule) => rule.id)), leftOut: await leftOut(inProject(key)) };
      }),
    );
    return rules.map((rule) => {
      const expectedIn = rule.enabled && rule.scope === "global" ? projects : [];
      const leftOutIn = projects.filter(({ leftOut }) => leftOut.has(rule.id)).map(({ key }) => key);
      return {
        ...rule,
        displacedIn: expectedIn.filter(({ inForce }) => !inForce.has(rule.id)).map(({ key }) => key),
        leftOutIn: leftOutEverywhere.has(rule.id) ? [null] : leftOutIn,
      };
    });
  },
  effect: (rule: Rule) => call<Effect>(rest, "GET", `${RULES}/${rule.id}/effect`),
  warnings: async (draft: Partial<Rule>) =>
    (await call<{ warnings: Warning[] }>(rest, "POST", `${RULES}/validate`, draft)).warnings,
  add: (rule: Partial<Rule>) => change(rest, "POST", RULES, rule),
  promote: (rule: RuleText, notes: Note[]) =>
    change(rest, "POST", RULES, { ...rule, source_note_ids: notes.map((note) => note.id) }),
  update: (rule: Rule, fields: Partial<Rule>) => change(rest, "PUT", `${RULES}/${rule.id}`, fields),
  remove: (rule: Rule) => change(rest, "DELETE", `${RULES}/${rule.id}`),
});
