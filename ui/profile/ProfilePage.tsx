import Pencil from "lucide-solid/icons/pencil";
import Trash from "lucide-solid/icons/trash";
import { createSignal, For, onMount, Show } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import { Alert } from "../kit/Alert";
import { Button, IconButton } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { createWork } from "../kit/work";
import { projectName, RuleForm } from "./RuleForm";
import { type ProjectChoice, type Rest, type Rule, rulesApi } from "./rules";
import "./profile.css";

/** The developer's rules. It knows nothing of the window, so that a browser can show it too. */
export function ProfilePage(props: { rest: Rest; projects: ProjectChoice[] }) {
  const api = rulesApi(props.rest);
  const loading = createWork();
  const [profile, setProfile] = createStore<{ rules?: Rule[] }>({});
  const load = async () => setProfile("rules", reconcile(await api.list()));
  onMount(() => loading.run(load));

  const rules = () => profile.rules ?? [];
  /** `null` stands for every project, and comes first. */
  const scopes = () => [...new Set([null, ...rules().map((rule) => rule.project_id)])];
  const rulesOf = (scope: string | null) => rules().filter((rule) => rule.project_id === scope);

  return (
    <main class="profile">
      <header class="bar">
        <h1>Profile</h1>
      </header>
      <div class="profile-scroller">
        <div class="column">
          <p class="intro">Every agent is given your rules. Only you can write them.</p>
          <RuleForm projects={props.projects} onSubmit={(rule) => api.add(rule).then(load)} />
          <Alert message={loading.failure()} />
          <Show when={profile.rules?.length === 0}>
            <p class="empty">
              No rules yet. Add what you keep telling agents: how you test, what you name things, what they should never
              touch.
            </p>
          </Show>
          <For each={scopes()}>
            {(scope) => (
              <Show when={rulesOf(scope).length > 0}>
                <h2 class="label">{scope ? projectName(props.projects, scope) : "Every project"}</h2>
                <ul class="rules">
                  <For each={rulesOf(scope)}>
                    {(rule) => (
                      <RuleRow
                        rule={rule}
                        projects={props.projects}
                        onChange={(change) => api.update({ ...rule, ...change }).then(load)}
                        onDelete={() => api.remove(rule).then(load)}
                      />
                    )}
                  </For>
                </ul>
              </Show>
            )}
          </For>
        </div>
      </div>
    </main>
  );
}

function RuleRow(props: {
  rule: Rule;
  projects: ProjectChoice[];
  onChange: (change: Partial<Rule>) => Promise<unknown>;
  onDelete: () => Promise<unknown>;
}) {
  const work = createWork();
  const [mode, setMode] = createSignal<"editing" | "deleting">();
  const rest = () => setMode(undefined);

  function remove() {
    rest();
    void work.run(props.onDelete);
  }

  return (
    <li classList={{ off: !props.rule.enabled }}>
      <Show
        when={mode() !== "editing"}
        fallback={
          <RuleForm
            rule={props.rule}
            projects={props.projects}
            onSubmit={(text) => props.onChange(text).then(rest)}
            onCancel={rest}
          />
        }
      >
        <button
          type="button"
          class="switch"
          role="switch"
          aria-label="Give this rule to agents"
          aria-checked={props.rule.enabled}
          onClick={() => work.run(() => props.onChange({ enabled: !props.rule.enabled }))}
        />
        <div class="rule-text">
          <p>{props.rule.text}</p>
          <Alert message={work.failure()} />
        </div>
        <Show when={props.rule.category !== "general"}>
          <span class="chip clipped">{props.rule.category}</span>
        </Show>
        <IconButton label="Edit rule" onClick={() => setMode("editing")}>
          <Pencil />
        </IconButton>
        <IconButton label="Delete rule" onClick={() => setMode("deleting")}>
          <Trash />
        </IconButton>
      </Show>
      <Show when={mode() === "deleting"}>
        <Dialog title="Delete this rule?" text={props.rule.text} onDismiss={rest}>
          <Button onClick={rest}>Cancel</Button>
          <Button look="danger" onClick={remove}>
            Delete
          </Button>
        </Dialog>
      </Show>
    </li>
  );
}
