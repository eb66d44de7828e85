import Pencil from "lucide-solid/icons/pencil";
import Trash from "lucide-solid/icons/trash";
import { createResource, createSignal, For, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { EntryRow, EntryVersion, ProjectId } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button, IconButton } from "../../kit/Button";
import { messageOf } from "../../kit/failure";
import { createWork } from "../../kit/work";
import { navigate, route } from "../../state/navigation";
import { DiffView } from "../../widgets/diff/DiffView";
import type { Editor } from "../../widgets/editor/editor";
import { createAcceptance, secretsWarning } from "./Accept";
import { offerUndo } from "./Removals";
import { STATUSES } from "./statuses";

export function EntryView(props: { project: ProjectId; entry: EntryRow; editor: Editor }) {
  const { project, entry, editor } = props;
  const { name } = entry;
  const work = createWork();
  const acceptance = createAcceptance(project, work);
  const [comparing, setComparing] = createSignal(false);

  const isOpen = () => editor.buffer()?.saved().key.name === name;
  const isUndecided = () => entry.status === "waiting" || entry.status === "unused";
  const isDoubtful = () => entry.status === "suspect" || entry.status === "unknown";
  const open = () => work.run(() => editor.openDocument({ kind: "entry", name }));

  /** Acts on the version that is on screen. */
  const decide = (job: (version: EntryVersion) => Promise<unknown>) => () =>
    work.run(async () => entry.hash && job({ name, hash: entry.hash }));

  const accept = decide(async (version) => {
    // The list includes secrets only for waiting entries.
    const { secrets } =
      entry.status === "waiting" ? entry : await ask({ type: "readDocument", project, key: { kind: "entry", name } });
    await acceptance.accept([{ ...version, secrets }]);
  });
  const discard = decide(async (version) => {
    const removal = await ask({ type: "discardEntry", project, version });
    if (removal) offerUndo(project, "Discarded", removal);
  });
  const remove = decide(async (version) => {
    offerUndo(project, "Deleted", await ask({ type: "deleteEntry", project, version }));
    if (isOpen()) editor.close();
  });
  const renew = decide((version) => ask({ type: "renewEntry", project, version }));
  const recheck = decide(async () => {
    const id = await ask({ type: "recheckEntry", project, name });
    if (route()?.page === "knowledge") navigate({ page: "session", id });
  });

  return (
    <article class="entry stack" aria-label={name} aria-current={isOpen()} aria-busy={work.busy()}>
      <header>
        <button type="button" class="entry-name clipped" title={name} onClick={open}>
          {name}
        </button>
        <span class={`chip ${STATUSES[entry.status].look}`}>{STATUSES[entry.status].name}</span>
        <div class="actions">
          <IconButton label="Edit" onClick={open}>
            <Pencil />
          </IconButton>
          <Show when={entry.hash}>
            <IconButton label="Delete" onClick={remove}>
              <Trash />
            </IconButton>
          </Show>
        </div>
      </header>
      <p class="entry-description">{entry.description}</p>
      <For each={entry.reasons}>
        {(reason) => <p class={`entry-reason hint ${STATUSES[entry.status].look}`}>{reason}</p>}
      </For>
      <Show when={entry.secrets.length > 0}>
        <p class="entry-reason hint danger">{secretsWarning(entry)}</p>
      </Show>
      <Show when={isUndecided() || entry.status === "unreadable"}>
        <p class="hint">
          {entry.byAgent && "Written by an agent. "}
          {entry.inUse ? "Agents still get the version that you accepted earlier." : "Agents are not told of it."}
        </p>
      </Show>
      <Show when={isUndecided()}>
        <Show when={comparing()}>
          <Changes project={project} entry={entry} />
        </Show>
        <div class="actions">
          <Button onClick={accept}>Accept</Button>
          <Show when={entry.status === "waiting"}>
            <Button
              title={entry.byAgent ? "Puts the file back as it was before the agent wrote it" : "Leaves the file alone"}
              onClick={discard}
            >
              {entry.byAgent ? "Discard" : "Don't use"}
            </Button>
          </Show>
          <Button look="quiet" aria-expanded={comparing()} onClick={() => setComparing(!comparing())}>
            {comparing() ? "Hide changes" : "Show changes"}
          </Button>
        </div>
      </Show>
      <Show when={isDoubtful()}>
        <div class="actions">
          <Button title="Starts a session in which an agent checks this entry" onClick={recheck}>
            Check again
          </Button>
          <Show when={entry.status === "suspect"}>
            <Button title="Records that it holds for the project as it is now" onClick={renew}>
              Still true
            </Button>
          </Show>
        </div>
      </Show>
      <Alert message={work.failure()} />
      <acceptance.Question />
    </article>
  );
}

function Changes(props: { project: ProjectId; entry: EntryRow }) {
  const [document] = createResource(
    () => props.entry.hash,
    () => ask({ type: "readDocument", project: props.project, key: { kind: "entry", name: props.entry.name } }),
  );
  // Accept applies to the row's version, so only that version's diff may be shown.
  const changes = () => !document.error && document()?.hash === props.entry.hash && document()?.changes;
  return (
    <>
      <Alert message={document.error && messageOf(document.error)} />
      <Show when={changes()}>
        {(diff) => <DiffView diff={diff()} caption={props.entry.inUse ? "Since you accepted it" : "New entry"} />}
      </Show>
    </>
  );
}
