import { createSignal, onCleanup, Show } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import { ask } from "../../bridge/engine";
import type { PresetStatus, SettingsView } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { Confirm } from "../../kit/Confirm";
import { Rows } from "../../kit/Rows";
import { TextField } from "../../kit/TextField";
import { createFailure, createWork } from "../../kit/work";
import { InstallButton } from "../../widgets/agent-setup/InstallButton";
import { SignInDialog } from "../../widgets/agent-setup/SignInDialog";
import { PageFrame } from "../../widgets/page/PageFrame";
import { PageSection } from "../../widgets/page/PageSection";
import { HistorySettings } from "../history/HistorySettings";
import { WebSettings } from "../remote/WebSettings";
import { Entries } from "./Entries";
import { Observing } from "./Observing";
import { Registry } from "./Registry";
import { TerminalHooks } from "./TerminalHooks";
import { Trust } from "./Trust";
import "./settings.css";

export function SettingsPage() {
  const [state, setState] = createStore<{ view?: SettingsView }>({});
  const { failure, fail, clear } = createFailure();
  const load = () =>
    ask({ type: "readSettings" }).then((view) => {
      clear();
      setState("view", reconcile(view, { key: "name" }));
    }, fail);
  void load();
  // The file may have been changed in an editor meanwhile.
  window.addEventListener("focus", load);
  onCleanup(() => window.removeEventListener("focus", load));

  return (
    <PageFrame title="Settings">
      <Alert message={failure() ?? state.view?.problem} />
      <Alert message={state.view?.environmentProblem} />
      <Show when={state.view}>
        {(view) => (
          <>
            <PageSection title="Agents" hint="Frond uses the one on your PATH, or else installs its own copy with npm.">
              <Rows each={view().presets}>{(preset) => <PresetRow preset={preset} onChanged={load} />}</Rows>
            </PageSection>
            <Entries
              section="agents"
              entries={view().agents}
              onChanged={load}
              actions={(name) => <SignIn agent={name} />}
            />
            <Registry onChanged={load} />
            <Entries section="servers" entries={view().servers} onChanged={load} />
            <WebSettings />
            <HistorySettings />
            <TerminalHooks />
            <Trust projects={view().trust} onChanged={load} />
            <EditorCommand saved={view().editor} onChanged={load} />
            <Observing />
            <p class="hint settings-path">Agents, servers and the editor are kept in {view().path}</p>
          </>
        )}
      </Show>
    </PageFrame>
  );
}

function describe({ foundAt, version, pinned }: PresetStatus) {
  if (!foundAt && !version) return `Not installed · Frond installs ${pinned}`;
  const place = foundAt ? `found at ${foundAt}` : "installed by Frond";
  const facts = [version ? `Version ${version}` : "Version unknown", place];
  return (version && version !== pinned ? [...facts, `tested with ${pinned}`] : facts).join(" · ");
}

function PresetRow(props: { preset: PresetStatus; onChanged: () => void }) {
  function update() {
    const { version, pinned } = props.preset;
    return version ? { pinned: version === pinned ? undefined : pinned } : undefined;
  }

  return (
    <article class="setting" aria-label={props.preset.name}>
      <div class="setting-text">
        <h3>{props.preset.name}</h3>
        <p>{describe(props.preset)}</p>
      </div>
      <Show when={!props.preset.foundAt}>
        <InstallButton agent={props.preset.name} update={update()} onDone={props.onChanged} />
      </Show>
      <Show when={props.preset.foundAt ?? props.preset.version}>
        <AddAccount agent={props.preset.name} onAdded={props.onChanged} />
        <SignIn agent={props.preset.name} />
      </Show>
    </article>
  );
}

function AddAccount(props: { agent: string; onAdded: () => void }) {
  const [name, setName] = createSignal(`${props.agent} at work`);
  return (
    <Confirm
      title={`Add another ${props.agent} account`}
      text={`It is listed under Custom agents, where you sign in. ${props.agent} keeps its login and settings apart for it.`}
      detail={<TextField aria-label="Name" value={name()} onValue={setName} />}
      verb="Add"
      look="quiet"
      harmless
      onConfirm={() => ask({ type: "addAccount", agent: props.agent, name: name() }).then(props.onAdded)}
    >
      Add account
    </Confirm>
  );
}

function SignIn(props: { agent: string }) {
  const [stage, setStage] = createSignal<"open" | "done">();
  return (
    <>
      <Show when={stage() === "done"}>
        <span class="chip" role="status">
          Signed in
        </span>
      </Show>
      <Button onClick={() => setStage("open")}>Sign in</Button>
      <Show when={stage() === "open"}>
        <SignInDialog agent={props.agent} onDone={() => setStage("done")} onClose={() => setStage(undefined)} />
      </Show>
    </>
  );
}

function EditorCommand(props: { saved: string; onChanged: () => Promise<unknown> }) {
  const work = createWork();
  const [typed, setTyped] = createSignal<string>();
  const command = () => typed() ?? props.saved;

  function save(event: Event) {
    event.preventDefault();
    void work.run(async () => {
      await ask({ type: "setEditor", command: command() });
      await props.onChanged();
      setTyped(undefined);
    });
  }

  return (
    <PageSection
      title="Editor"
      hint="Opens a file at a line. Left empty, Frond looks for Zed, VS Code, Cursor, Sublime Text or IntelliJ."
    >
      <form class="actions editor-command" aria-label="Editor" onSubmit={save}>
        <TextField
          aria-label="Editor command"
          placeholder="code --goto {file}:{line}"
          value={command()}
          onValue={setTyped}
        />
        <Button type="submit" aria-disabled={work.busy() || command() === props.saved}>
          Save
        </Button>
      </form>
      <Alert message={work.failure()} />
    </PageSection>
  );
}
