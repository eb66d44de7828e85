export type RuleText = {
  text: string;
  category: string;
  scope: "global" | "project";
  project_id: string | null;
};

export type Rule = RuleText & { id: number | string; confidence: number; enabled: boolean };

/** Carries a request to JFYI's REST API: over IPC in the window, over HTTP in a browser. */
export type Rest = (
  method: "GET" | "POST" | "PUT" | "DELETE",
  path: string,
  body?: Record<string, string | number | boolean | null>,
) => Promise<{ status: number; body: unknown }>;

export type ProjectChoice = { key: string; name: string };

const RULES = "/api/profile/rules";

export function rulesApi(rest: Rest) {
  async function call(...request: Parameters<Rest>): Promise<unknown> {
    const { status, body } = await rest(...request);
    if (status < 400) return body;
    const detail = body instanceof Object && "detail" in body ? body.detail : `JFYI answered with status ${status}.`;
    throw new Error(typeof detail === "string" ? detail : JSON.stringify(detail));
  }

  return {
    list: async () => (await call("GET", RULES)) as Rule[],
    add: (rule: RuleText) => call("POST", RULES, rule),
    update: ({ id, text, category, scope, project_id, confidence, enabled }: Rule) =>
      call("PUT", `${RULES}/${id}`, { text, category, scope, project_id, confidence, enabled }),
    remove: (rule: Rule) => call("DELETE", `${RULES}/${rule.id}`),
  };
}
