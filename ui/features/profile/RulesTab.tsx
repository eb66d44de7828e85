import ChevronRight from "lucide-solid/icons/chevron-right";
import Pencil from "lucide-solid/icons/pencil";
import Trash from "lucide-solid/icons/trash";
import { createMemo, createSignal, For, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import type { RuleOverview } from "../../bridge/jfyi";
import { Alert } from "../../kit/Alert";
import { IconButton } from "../../kit/Button";
import { Confirm } from "../../kit/Confirm";
import { EmptyState } from "../../kit/EmptyState";
import { pluralize } from "../../kit/format";
import { Rows } from "../../kit/Rows";
import { Toggle } from "../../kit/Toggle";
import { createWork } from "../../kit/work";
import { PageSection } from "../../widgets/page/PageSection";
import { drafts, type RuleFields, ruleEdits, updateDrafts } from "./drafts";
import { useHost } from "./host";
import { type ProjectChoice, projectName } from "./ProjectSelect";
import { RuleEditor } from "./RuleEditor";
import { RuleEffect } from "./RuleEffect";
import { fieldsOf, RuleForm } from "./RuleForm";
import { DEFAULT_CATEGORY, projectsOf, type RuleText, rulesApi, textOf } from "./rules";

type Shared = { projects: ProjectChoice[] };

const byCategory = (a: RuleOverview, b: RuleOverview) =>
  Number(a.category === DEFAULT_CATEGORY) - Number(b.category === DEFAULT_CATEGORY) ||
  a.category.localeCompare(b.category) ||
  a.id - b.id;

export function RulesTab(props: Shared & { rules: RuleOverview[] | undefined }) {
  const rulesOf = (project: string | null) => (props.rules ?? []).filter((rule) => rule.project_id === project);
  /** `null` stands for every project, and comes first. */
  const scopes = createMemo(() => [null, ...projectsOf(props.rules ?? []).sort()].filter((key) => rulesOf(key).length));
  /** The rules that were deleted elsewhere while their forms were open here. */
  const deleted = () => ruleEdits.ids().filter((id) => props.rules?.every((rule) => rule.id !== id));
  const leftOut = () => props.rules?.filter((rule) => rule.left_out_in.length > 0).length ?? 0;

  return (
    <>
      <div class="rules-head">
        <p class="intro">Every agent is given your rules. Only you can write them.</p>
        <Dynamic component={useHost()?.RuleFiles} />
      </div>
      <NewRule projects={props.projects} />
      <Rows each={deleted()}>{(id) => <RuleEditor id={id} projects={props.projects} />}</Rows>
      <Show when={leftOut() > 0}>
        <p class="rule-warnings">
          {pluralize(leftOut(), "rule does", "rules do")} not fit in what agents are sent. Shorten or switch off some to
          make room.
        </p>
      </Show>
      <Show when={props.rules?.length === 0}>
        <EmptyState
          title="No rules yet"
          text="Add what you keep telling agents: how you test, what you name things, what they should never touch."
        />
      </Show>
      <For each={scopes()}>
        {(project) => (
          <PageSection title={project ? projectName(props.projects, project) : "Every project"}>
            <Rows each={rulesOf(project).sort(byCategory)}>
              {(rule) => <RuleRow rule={rule} projects={props.projects} />}
            </Rows>
          </PageSection>
        )}
      </For>
    </>
  );
}

function NewRule(props: Shared) {
  const fields = () => drafts().newRule ?? fieldsOf({ text: "", category: DEFAULT_CATEGORY, project_id: null });
  const keep = (newRule: RuleFields) => updateDrafts({ newRule });

  async function add(rule: RuleText) {
    const { project_id } = await rulesApi.add(rule);
    // The user may have begun the next rule meanwhile.
    if (fields().text.trim() === rule.text) keep({ ...fields(), text: "", project: project_id ?? "", typed: "" });
  }

  return <RuleForm label="New rule" projects={props.projects} fields={fields()} onFields={keep} onSubmit={add} />;
}

function RuleRow(props: Shared & { rule: RuleOverview }) {
  const work = createWork();
  const [explained, setExplained] = createSignal(false);
  const sources = () => props.rule.source_note_ids.length;
  const edit = () => ruleEdits.open({ id: props.rule.id, fields: fieldsOf(props.rule), opened: textOf(props.rule) });
  const editing = createMemo(() => ruleEdits.ids().includes(props.rule.id));

  return (
    <Show when={!editing()} fallback={<RuleEditor id={props.rule.id} rule={props.rule} projects={props.projects} />}>
      <div class="line" classList={{ off: !props.rule.enabled }}>
        <Toggle
          aria-label="Give this rule to agents"
          aria-checked={props.rule.enabled}
          onClick={() => work.run(() => rulesApi.enable(props.rule, !props.rule.enabled))}
        />
        <div class="line-body">
          <p class="line-text" dir="auto">
            {props.rule.text}
          </p>
          <p class="line-facts">
            <Show when={props.rule.category !== DEFAULT_CATEGORY}>
              <span class="chip clipped">{props.rule.category}</span>
            </Show>
            <For each={props.rule.displaced_in}>
              {(project) => <span class="chip plain clipped">Displaced in {projectName(props.projects, project)}</span>}
            </For>
            <For each={props.rule.left_out_in}>
              {(project) => (
                <span class="chip attention clipped">
                  Does not fit
                  {project && props.rule.scope === "global" && ` in ${projectName(props.projects, project)}`}
                </span>
              )}
            </For>
            <span title="Grows when a long response that the rule bears on needs no correction">
              Confidence {props.rule.confidence.toFixed(2)}
            </span>
            <button
              type="button"
              class="disclosure"
              aria-expanded={explained()}
              onClick={() => setExplained(!explained())}
            >
              <ChevronRight class="chevron" />
              History{sources() > 0 && ` · from ${pluralize(sources(), "note")}`}
            </button>
          </p>
          <Show when={explained()}>
            <RuleEffect rule={props.rule} />
          </Show>
          <Alert message={work.failure()} />
        </div>
        <div class="actions">
          <IconButton label="Edit rule" onClick={edit}>
            <Pencil />
          </IconButton>
          <Confirm
            title="Delete this rule?"
            text={props.rule.text}
            verb="Delete"
            detail={sources() > 0 && <p>Its notes go back to the inbox, unless another rule has them.</p>}
            onConfirm={() => rulesApi.remove(props.rule)}
            label="Delete rule"
          >
            <Trash />
          </Confirm>
        </div>
      </div>
    </Show>
  );
}
