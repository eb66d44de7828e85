import { createMemo, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { RuleOverview } from "../../bridge/jfyi";
import type { Project } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { createWork } from "../../kit/work";
import { showError } from "../../state/errors";
import { createJfyiQuery } from "../../state/jfyi/query";
import { projectsOf, rulesApi } from "../../state/jfyi/rules";
import { navigate, route } from "../../state/navigation";
import { createQuery } from "../../state/query";
import { withProjects } from "../../widgets/jfyi/ProjectSelect";
import { JfyiFrame } from "../../widgets/page/JfyiFrame";
import { RuleFiles } from "../rule-files/RuleFiles";
import { RuleEnforcement } from "./RuleEnforcement";
import { RuleList } from "./RuleList";
import { RuleRow } from "./RuleRow";
import { Suggestions } from "./Suggestions";

const lacksGuards = (rule: RuleOverview) => rule.enabled && rule.guards.length === 0;

/** The rules as the window shows them: with what their guards did, and with the projects' files. */
export function RulesPage(props: { projects: Project[] }) {
  const rules = createJfyiQuery(rulesApi.list);
  const records = createQuery({
    topics: ["profile"],
    params: () => null,
    load: () => ask({ type: "ruleRecords" }),
    key: "rule",
  });
  const projects = createMemo(() => withProjects(props.projects, projectsOf(rules.value() ?? [])));
  const revealed = createMemo(() => {
    const current = route();
    return current?.page === "rules" ? current.rule : undefined;
  });

  const drafting = createWork();
  const draftGuards = (rule: number | null) =>
    drafting.run(() => ask({ type: "draftGuards", rule }).then((id) => navigate({ page: "session", id }), showError));

  function row(rule: RuleOverview) {
    const record = () => records.value()?.find((record) => record.rule === rule.id);
    return (
      <RuleRow
        rule={rule}
        projects={projects()}
        record={record()}
        revealed={rule.id === revealed()}
        enforcement={() => <RuleEnforcement rule={rule} record={record()} />}
        unguarded={() => (
          <p class="hint">
            Agents are told this rule, but nothing stops one that breaks it.
            <Button look="quiet" aria-disabled={drafting.busy()} onClick={() => draftGuards(rule.id)}>
              Draft its guards
            </Button>
          </p>
        )}
      />
    );
  }

  return (
    <JfyiFrame title="Rules" view="rules">
      <Alert message={rules.failure() ?? records.failure()} />
      <Show when={revealed() !== undefined && rules.value()?.every(({ id }) => id !== revealed())}>
        <p class="rule-warnings" role="status">
          That rule has since been deleted.
        </p>
      </Show>
      <RuleList
        projects={projects()}
        rules={rules.value()}
        row={row}
        suggestions={<Suggestions />}
        tools={
          <>
            <RuleFiles projects={props.projects} />
            <Show when={rules.value()?.some(lacksGuards)}>
              <Button
                title="Starts a session in which an agent proposes guards for the rules that have none"
                aria-disabled={drafting.busy()}
                onClick={() => draftGuards(null)}
              >
                Draft guards
              </Button>
            </Show>
          </>
        }
      />
    </JfyiFrame>
  );
}
