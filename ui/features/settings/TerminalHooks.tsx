import { createSignal, For, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { TerminalHook } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { makeKeyboardScrollable } from "../../kit/focus";
import { Rows } from "../../kit/Rows";
import { Toggle } from "../../kit/Toggle";
import { createWork } from "../../kit/work";
import { createQuery } from "../../state/query";
import { DiffView } from "../../widgets/diff/DiffView";
import { PageSection } from "../../widgets/page/PageSection";

/** Frond's hook in the agents' own settings, through which rules hold in a terminal. */
export function TerminalHooks() {
  const query = createQuery({
    topics: [],
    params: () => null,
    load: () => ask({ type: "terminalHooks" }),
    key: "agent",
  });
  const hooks = () => query.value() ?? [];
  const isOn = () => hooks().some((hook) => hook.installed);
  const isLacking = () => hooks().some((hook) => hook.preview);
  const changing = () => new Intl.ListFormat("en").format(hooks().flatMap((hook) => (hook.preview ? hook.agent : [])));
  const [previewing, setPreviewing] = createSignal(false);
  const work = createWork();

  const preview = () => work.run(() => query.refresh().then(() => setPreviewing(isLacking())));
  function set(installed: boolean) {
    setPreviewing(false);
    void work.run(() => ask({ type: "setTerminalHooks", installed }).finally(query.refresh));
  }

  return (
    <PageSection
      title="Terminal"
      hint="With Frond's hook in their own settings, agents in a terminal are told your rules and stopped by their guards, also while Frond is closed."
    >
      <div class="switch-line">
        <Toggle
          id="terminal-hooks"
          aria-checked={isOn()}
          aria-disabled={!isOn() && !isLacking()}
          onClick={() => (isOn() ? set(false) : preview())}
        />
        <label for="terminal-hooks">Enforce rules in the terminal</label>
        <Show when={isOn() && isLacking()}>
          <Button onClick={preview}>Update hooks</Button>
        </Show>
      </div>
      <Show when={query.value()?.length === 0}>
        <p class="hint">Frond found none of Claude, Codex, Gemini, OpenCode and Qwen in your terminal.</p>
      </Show>
      <Show when={isOn() || hooks().some((hook) => hook.problem)}>
        <Rows each={hooks()}>{(hook) => <HookRow hook={hook} />}</Rows>
      </Show>
      <Alert message={work.failure() ?? query.failure()} />
      <Show when={previewing()}>
        <Dialog
          title="Enforce rules in the terminal"
          text={`Frond makes these changes for ${changing()}, and leaves the rest of each file as it is. Switching it off takes them out again.`}
          detail={<Preview hooks={hooks()} />}
          onDismiss={() => setPreviewing(false)}
        >
          <Button onClick={() => setPreviewing(false)}>Cancel</Button>
          <Button look="primary" onClick={() => set(true)}>
            Add the hook
          </Button>
        </Dialog>
      </Show>
    </PageSection>
  );
}

function HookRow(props: { hook: TerminalHook }) {
  function state() {
    if (!props.hook.installed) return "No hook";
    return props.hook.preview ? "Has the hook of another Frond or data folder" : "Has the hook";
  }

  return (
    <article class="setting" aria-label={`${props.hook.agent} in the terminal`}>
      <div class="setting-text">
        <h3>{props.hook.agent}</h3>
        <Show when={!props.hook.problem}>
          <p>
            {state()} · {props.hook.path}
          </p>
        </Show>
        <Show when={props.hook.installed && props.hook.remark}>{(remark) => <p>{remark()}</p>}</Show>
      </div>
      <Alert message={props.hook.problem} />
    </article>
  );
}

function Preview(props: { hooks: TerminalHook[] }) {
  return (
    <div class="hook-preview" ref={makeKeyboardScrollable}>
      <For each={props.hooks.filter((hook) => hook.preview ?? hook.problem)}>
        {(hook) => (
          <section aria-label={hook.agent}>
            <h3>{hook.agent}</h3>
            <Show when={hook.remark}>{(remark) => <p class="hint">{remark()}</p>}</Show>
            <Show when={hook.preview}>{(diff) => <DiffView diff={diff()} />}</Show>
            <Alert message={hook.problem} />
          </section>
        )}
      </For>
    </div>
  );
}
