import ChevronRight from "lucide-solid/icons/chevron-right";
import Pencil from "lucide-solid/icons/pencil";
import Trash from "lucide-solid/icons/trash";
import { createMemo, createSignal, For, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import { Alert } from "../kit/Alert";
import { IconButton } from "../kit/Button";
import { Empty } from "../kit/Empty";
import { Rows } from "../kit/Rows";
import { counted } from "../kit/words";
import { createWork } from "../kit/work";
import { Confirm } from "./Confirm";
import { useHost } from "./host";
import { Part } from "./Part";
import { type ProjectChoice, projectName } from "./ProjectSelect";
import { RuleEffect } from "./RuleEffect";
import { RuleForm } from "./RuleForm";
import type { Rest } from "./rest";
import { GENERAL, type ListedRule, projectsOf, rulesApi } from "./rules";

type Shared = { rest: Rest; projects: ProjectChoice[] };

const byCategory = (a: ListedRule, b: ListedRule) =>
  Number(a.category === GENERAL) - Number(b.category === GENERAL) ||
  a.category.localeCompare(b.category) ||
  a.id - b.id;

export function RulesTab(props: Shared & { rules: ListedRule[] | undefined }) {
  const rulesOf = (project: string | null) => (props.rules ?? []).filter((rule) => rule.project_id === project);
  /** `null` stands for every project, and comes first. */
  const scopes = createMemo(() => [null, ...projectsOf(props.rules ?? []).sort()].filter((key) => rulesOf(key).length));

  const leftOut = () => props.rules?.filter((rule) => rule.leftOutIn.length > 0).length ?? 0;

  return (
    <>
      <div class="rules-head">
        <p class="intro">Every agent is given your rules. Only you can write them.</p>
        <Dynamic component={useHost()?.RuleFiles} />
      </div>
      <RuleForm label="New rule" rest={props.rest} projects={props.projects} onSubmit={rulesApi(props.rest).add} />
      <Show when={leftOut() > 0}>
        <p class="rule-warnings">
          {counted(leftOut(), "rule does", "rules do")} not fit in what agents are sent. Shorten or switch off some to
          make room.
        </p>
      </Show>
      <Show when={props.rules?.length === 0}>
        <Empty
          title="No rules yet"
          text="Add what you keep telling agents: how you test, what you name things, what they should never touch."
        />
      </Show>
      <For each={scopes()}>
        {(project) => (
          <Part title={project ? projectName(props.projects, project) : "Every project"}>
            <Rows each={rulesOf(project).sort(byCategory)}>
              {(rule) => <RuleRow rule={rule} rest={props.rest} projects={props.projects} />}
            </Rows>
          </Part>
        )}
      </For>
    </>
  );
}

function RuleRow(props: Shared & { rule: ListedRule }) {
  const api = rulesApi(props.rest);
  const work = createWork();
  const [editing, setEditing] = createSignal(false);
  const close = () => setEditing(false);
  const [explained, setExplained] = createSignal(false);
  const sources = () => props.rule.source_note_ids.length;

  const form = () => (
    <RuleForm
      label="Edit rule"
      initial={props.rule}
      rest={props.rest}
      projects={props.projects}
      onSubmit={(text) => api.update(props.rule, text).then(close)}
      onCancel={close}
    />
  );

  return (
    <Show when={!editing()} fallback={form()}>
      <div class="line" classList={{ off: !props.rule.enabled }}>
        <button
          type="button"
          class="switch"
          role="switch"
          aria-label="Give this rule to agents"
          aria-checked={props.rule.enabled}
          onClick={() => work.run(() => api.update(props.rule, { enabled: !props.rule.enabled }))}
        />
        <div class="line-body">
          <p class="line-text">{props.rule.text}</p>
          <p class="line-facts">
            <Show when={props.rule.category !== GENERAL}>
              <span class="chip clipped">{props.rule.category}</span>
            </Show>
            <For each={props.rule.displacedIn}>
              {(project) => <span class="chip plain clipped">Displaced in {projectName(props.projects, project)}</span>}
            </For>
            <For each={props.rule.leftOutIn}>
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
              <ChevronRight />
              History{sources() > 0 && ` · from ${counted(sources(), "note")}`}
            </button>
          </p>
          <Show when={explained()}>
            <RuleEffect rule={props.rule} rest={props.rest} />
          </Show>
          <Alert message={work.failure()} />
        </div>
        <div class="actions">
          <IconButton label="Edit rule" onClick={() => setEditing(true)}>
            <Pencil />
          </IconButton>
          <Confirm
            title="Delete this rule?"
            text={props.rule.text}
            verb="Delete"
            onConfirm={() => api.remove(props.rule)}
          >
            {(ask) => (
              <IconButton label="Delete rule" onClick={ask}>
                <Trash />
              </IconButton>
            )}
          </Confirm>
        </div>
      </div>
    </Show>
  );
}
