import { call, change, type Rest } from "./rest";

export type RuleText = {
  text: string;
  category: string;
  scope: "global" | "project";
  project_id: string | null;
};

export type Rule = RuleText & { id: number; confidence: number; source_note_ids: number[]; enabled: boolean };

/** A rule, with the projects whose own rules take its place. */
export type ListedRule = Rule & { displacedIn: string[] };

export type Warning = { type: "duplicate" | "displaces"; rule_id: number; rule_text: string };

/** The category of a rule or note that has none. */
export const GENERAL = "general";

const RULES = "/profile/rules";

export const inProject = (project: string) => `?project_context=${encodeURIComponent(project)}`;

export const projectsOf = (rules: Rule[]) => [...new Set(rules.flatMap((rule) => rule.project_id ?? []))];

export const rulesApi = (rest: Rest) => ({
  /** JFYI decides what displaces what, so each project is asked which rules are in force there. */
  async list(): Promise<ListedRule[]> {
    const rules = await call<Rule[]>(rest, "GET", RULES);
    const projects = await Promise.all(
      projectsOf(rules).map(async (key) => {
        const inForce = await call<Rule[]>(rest, "GET", RULES + inProject(key));
        return { key, inForce: new Set(inForce.map((rule) => rule.id)) };
      }),
    );
    return rules.map((rule) => {
      const expectedIn = rule.enabled && rule.scope === "global" ? projects : [];
      return { ...rule, displacedIn: expectedIn.filter(({ inForce }) => !inForce.has(rule.id)).map(({ key }) => key) };
    });
  },
  warnings: async (draft: Partial<Rule>) =>
    (await call<{ warnings: Warning[] }>(rest, "POST", `${RULES}/validate`, draft)).warnings,
  add: (rule: Partial<Rule>) => change(rest, "POST", RULES, rule),
  update: (rule: Rule, fields: Partial<Rule>) => change(rest, "PUT", `${RULES}/${rule.id}`, fields),
  remove: (rule: Rule) => change(rest, "DELETE", `${RULES}/${rule.id}`),
});
