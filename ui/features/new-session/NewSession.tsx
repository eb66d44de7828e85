import CircleCheck from "lucide-solid/icons/circle-check";
import Folder from "lucide-solid/icons/folder";
import X from "lucide-solid/icons/x";
import { createEffect, createResource, createSignal, For, on, onCleanup, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Task, Workspace } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button, IconButton } from "../../kit/Button";
import { Checkbox } from "../../kit/Checkbox";
import { messageOf } from "../../kit/failure";
import { onWindowFocus } from "../../kit/listen";
import { pickFolder, setTrying } from "../../state/dialogs";
import { draftOf, focusComposer, type Message } from "../../state/draft";
import { showError } from "../../state/errors";
import { navigate, route, setWorkspace } from "../../state/navigation";
import { launchedDir, pickAgent, pickDir, pickedAgent, pickedDir } from "../../state/new-session";
import { preferences, setPreference } from "../../state/preferences";
import { newestFirst } from "../../state/sessions";
import { usualWorktree } from "../../state/worktree";
import { InstallButton } from "../../widgets/agent-setup/InstallButton";
import { RenderedMarkdown } from "../../widgets/RenderedMarkdown";
import { SnapshotLine } from "../../widgets/SnapshotLine";
import { Tour } from "../../widgets/Tour";
import { Composer } from "../composer/Composer";
import { ImportOffer } from "../history/ImportOffer";
import { createPreparedSession } from "./prepared";
import { type Branching, WorktreeFields } from "./WorktreeFields";
import "./new-session.css";

export function NewSession() {
  const folder = createFolderField();
  const [listing, { refetch }] = createResource(() => ask({ type: "listAgents" }).catch(showError));
  // Reload on focus, because the user may have added agents to the settings in another program.
  onWindowFocus(refetch);

  const agents = () => listing()?.agents ?? [];
  const named = (name: string | null | undefined) => agents().find((choice) => choice.name === name);
  const defaultAgent = () => named(preferences.lastAgent) ?? agents().find((choice) => choice.installed) ?? agents()[0];
  const picked = () =>
    named(pickedAgent()) ?? agents().find(({ name }) => name.toLowerCase() === pickedAgent()?.toLowerCase());
  const agent = () => picked()?.name ?? pickedAgent() ?? defaultAgent()?.name ?? "";
  /** An unknown name from the command line stays in the list, so that no other agent gets the message unasked. */
  const names = () => [...new Set([...agents().map((choice) => choice.name), agent()])];

  const task = () => {
    const here = route();
    return here?.page === "new" ? here.task : undefined;
  };

  // New session focuses the composer even when this page is already open.
  createEffect(on(route, focusComposer, { defer: true }));

  const [wantsWorktree, setWantsWorktree] = createSignal(false);
  const [branching, setBranching] = createSignal<Branching>({});
  createEffect(
    on(
      () => folder.found()?.dir,
      () => setBranching({}),
    ),
  );
  const repository = () => (folder.found()?.branch ? folder.found() : undefined);
  const worktree = () => {
    const project = wantsWorktree() ? repository()?.project : undefined;
    return project && { ...usualWorktree(project.id), ...branching() };
  };

  function tryDraft({ dir, project }: Workspace) {
    const draft = draftOf("new");
    const message = { kind: "first" as const, dir, task: task()?.id ?? null, ...draft.peek() };
    setTrying({ message, agent: agent(), worktree: worktree() ?? usualWorktree(project.id), onStarted: draft.take });
  }
  const onTry = () => {
    const found = repository();
    return found && (() => tryDraft(found));
  };

  // An agent runs the folder's hooks when it starts, so it starts only once the user types, not when a folder opens.
  const [typedFor, setTypedFor] = createSignal<string>();
  // With a worktree, the prepared agent only supplies the options. The session itself starts another.
  const prepared = createPreparedSession(() => {
    const dir = folder.found()?.dir;
    return dir && dir === typedFor() && named(agent())?.installed ? { dir, agent: agent() } : undefined;
  });

  async function startSession(message: Message) {
    const dir = folder.text().trim();
    if (!dir) throw new Error("Choose the folder that the agent should work in, then send again.");
    await prepared.ready();
    const id = await ask({
      type: "startSession",
      dir,
      agent: agent(),
      ...message,
      task: task()?.id,
      worktree: worktree(),
    });
    setPreference("lastAgent", agent());
    pickDir(null);
    // Text typed while the session was starting moves to the session's draft.
    draftOf(id).put(draftOf("new").take());
    navigate({ page: "session", id });
  }

  return (
    <main class="new-session">
      <div class="column">
        <h1>New session</h1>
        <Show when={task()}>{(chosen) => <ChosenTask task={chosen()} />}</Show>
        <div class="fields">
          <label for="folder">Folder</label>
          <div class="with-button">
            <input
              id="folder"
              type="text"
              placeholder="The path of your project"
              spellcheck={false}
              value={folder.text()}
              onInput={(event) => folder.type(event.currentTarget.value)}
              onChange={() => folder.open(folder.text().trim())}
            />
            <Button
              onClick={() =>
                pickFolder(folder.text().trim()).then((dir) => (dir ? folder.open(dir) : undefined), showError)
              }
            >
              <Folder />
              Browse
            </Button>
          </div>
          <Alert message={folder.problem()} />

          <label for="agent">Agent</label>
          <select id="agent" onChange={(event) => pickAgent(event.currentTarget.value)}>
            <For each={names()}>
              {(name) => (
                <option value={name} selected={name === agent()}>
                  {name}
                </option>
              )}
            </For>
          </select>
          <Show when={listing()}>
            {(listed) => (
              <>
                <p class="hint">
                  {named(agent())?.note}{" "}
                  <Button look="quiet" onClick={() => navigate({ page: "settings" })}>
                    Manage agents
                  </Button>
                </p>
                <Alert message={listed().settingsProblem} />
                <Alert message={named(agent()) ? undefined : `Frond lists no agent named “${agent()}”.`} />
              </>
            )}
          </Show>
          <Show when={named(agent())?.installed === false && agent()} keyed>
            {(name) => <InstallButton agent={name} onDone={refetch} />}
          </Show>
          <Show when={folder.found()?.branch}>
            <Checkbox
              class="worktree-choice"
              checked={wantsWorktree()}
              onValue={(on) => [setWantsWorktree(on), setBranching({})]}
            >
              In a new worktree
            </Checkbox>
          </Show>
          <Show when={wantsWorktree() && repository()} keyed>
            {(found) => <WorktreeFields workspace={found} branching={branching()} onBranching={setBranching} />}
          </Show>
        </div>
        <SnapshotLine progress={prepared.snapshot()} />
        <Composer
          draft="new"
          agent={agent()}
          dir={folder.found()?.dir}
          offer={prepared.offer()}
          onType={() => setTypedFor(folder.text())}
          onTry={onTry()}
          onSend={startSession}
        />
        <Show when={!task()}>
          <Show when={!preferences.importOffered}>
            <ImportOffer />
          </Show>
          <Show when={newestFirst().every((session) => session.imported)}>
            <Tour />
          </Show>
        </Show>
      </div>
    </main>
  );
}

/** The folder's path as typed, and what the engine last said about it. */
function createFolderField() {
  const [text, setText] = createSignal("");
  const [problem, setProblem] = createSignal<string>();
  const [found, setFound] = createSignal<Workspace>();
  /** Counts edits, so that a slow answer never overwrites what was typed since. */
  let version = 0;

  function type(typed: string) {
    version += 1;
    setText(typed);
    setProblem(undefined);
    setFound(undefined);
  }

  async function open(dir: string | null) {
    type(dir ?? "");
    if (dir === "") return;
    const asked = version;
    try {
      const opened = await ask({ type: "openWorkspace", dir });
      if (asked !== version || !opened) return;
      if (dir) pickDir(opened.dir);
      setWorkspace(opened);
      setFound(opened);
      setText(opened.dir);
    } catch (failure) {
      if (asked === version) setProblem(messageOf(failure));
    }
  }

  createEffect(on(launchedDir, () => open(pickedDir())));
  onCleanup(() => version++);
  return { text, found, problem, type, open };
}

function ChosenTask(props: { task: Task }) {
  return (
    <section class="chosen-task" aria-label="Task">
      <CircleCheck />
      <div>
        <h2>{props.task.title}</h2>
        <RenderedMarkdown text={props.task.description} />
        <p class="hint">The agent is told of this task with your first message.</p>
      </div>
      <IconButton label="Start without the task" onClick={() => navigate({ page: "new" })}>
        <X />
      </IconButton>
    </section>
  );
}
