import { createMemo, For, type JSX, Show } from "solid-js";
import type { RuleOverview } from "../../bridge/jfyi";
import { EmptyState } from "../../kit/EmptyState";
import { pluralize } from "../../kit/format";
import { Rows } from "../../kit/Rows";
import { drafts, type RuleFields, ruleEdits, updateDrafts } from "../../state/jfyi/drafts";
import { DEFAULT_CATEGORY, projectsOf, type RuleText, rulesApi } from "../../state/jfyi/rules";
import { type ProjectChoice, projectName } from "../../widgets/jfyi/ProjectSelect";
import { PageSection } from "../../widgets/page/PageSection";
import { RuleEditor } from "./RuleEditor";
import { fieldsOf, RuleForm } from "./RuleForm";
import { RuleRow } from "./RuleRow";

const byCategory = (a: RuleOverview, b: RuleOverview) =>
  Number(a.category === DEFAULT_CATEGORY) - Number(b.category === DEFAULT_CATEGORY) ||
  a.category.localeCompare(b.category) ||
  a.id - b.id;

/** The rules by project, under the form for a new one. It needs only JFYI: the window gives the optional props. */
export function RuleList(props: {
  projects: ProjectChoice[];
  rules: RuleOverview[] | undefined;
  tools?: JSX.Element;
  suggestions?: JSX.Element;
  row?: (rule: RuleOverview) => JSX.Element;
}) {
  const rulesOf = (project: string | null) => (props.rules ?? []).filter((rule) => rule.project_id === project);
  /** `null` stands for every project, and comes first. */
  const scopes = createMemo(() => [null, ...projectsOf(props.rules ?? []).sort()].filter((key) => rulesOf(key).length));
  /** The rules that were deleted elsewhere while their forms were open here. */
  const deleted = () => ruleEdits.ids().filter((id) => props.rules?.every((rule) => rule.id !== id));
  const leftOut = () => props.rules?.filter((rule) => rule.left_out_in.length > 0).length ?? 0;
  const row = (rule: RuleOverview) => props.row?.(rule) ?? <RuleRow rule={rule} projects={props.projects} />;

  return (
    <div class="tab stack">
      <div class="rules-head">
        <p class="intro">Agents are told your rules, and stopped by their guards. Only you can write them.</p>
        {props.tools}
      </div>
      <NewRule projects={props.projects} />
      <Rows each={deleted()}>{(id) => <RuleEditor id={id} projects={props.projects} />}</Rows>
      <Show when={leftOut() > 0}>
        <p class="rule-warnings">
          {pluralize(leftOut(), "rule does", "rules do")} not fit in what agents are sent. Shorten or switch off some to
          make room.
        </p>
      </Show>
      {props.suggestions}
      <Show when={props.rules?.length === 0}>
        <EmptyState
          title="No rules yet"
          text="Add what you keep telling agents: how you test, what they should never touch. A guard makes a rule hold: it names a command, a path or code that agents are stopped from using, or a test that must pass."
        />
      </Show>
      <For each={scopes()}>
        {(project) => (
          <PageSection title={project ? projectName(props.projects, project) : "Every project"}>
            <Rows each={rulesOf(project).sort(byCategory)}>{row}</Rows>
          </PageSection>
        )}
      </For>
    </div>
  );
}

function NewRule(props: { projects: ProjectChoice[] }) {
  const fields = () => drafts().newRule ?? fieldsOf({ text: "", category: DEFAULT_CATEGORY, project_id: null });
  const keep = (newRule: RuleFields) => updateDrafts({ newRule });

  async function add(rule: RuleText) {
    const { project_id } = await rulesApi.add(rule);
    // The user may have begun the next rule meanwhile.
    if (fields().text.trim() === rule.text) keep(fieldsOf({ text: "", category: fields().category, project_id }));
  }

  return <RuleForm label="New rule" projects={props.projects} fields={fields()} onFields={keep} onSubmit={add} />;
}
