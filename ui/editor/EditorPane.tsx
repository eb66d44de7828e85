import X from "lucide-solid/icons/x";
import { createResource, createSignal, For, Index, lazy, onMount, Show } from "solid-js";
import { preferences } from "../app/preferences";
import { report } from "../app/trouble";
import { ask } from "../bridge/engine";
import type { Document } from "../bridge/model";
import { Alert } from "../kit/Alert";
import { Button, IconButton } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { isShortcut, shortcutLabel } from "../kit/keys";
import { onDocument } from "../kit/listen";
import { Markdown } from "../kit/Markdown";
import { createWork } from "../kit/work";
import type { Buffer } from "./buffer";
import { DEFAULT_SHARE, Divider } from "./Divider";
import type { Editor } from "./editor";
import "./editor.css";

const Source = lazy(() => import("./Source"));

const VIEWS = ["Rendered", "Source"] as const;

export function EditorPane(props: { editor: Editor; buffer: Buffer; awaitsUser?: boolean }) {
  const { editor, buffer } = props;
  const work = createWork();
  const { key, path } = buffer.saved();
  const isPlan = key.kind === "plan";
  // An entry's description is in its front matter, which only the source shows.
  const [chosenView, chooseView] = createSignal<(typeof VIEWS)[number]>(
    isPlan && !buffer.dirty() && !buffer.saved().problem ? "Rendered" : "Source",
  );
  const view = () => (buffer.conflict() ? "Source" : chosenView());

  const problem = () => {
    const found = buffer.saved().problem;
    return found && `Line ${found.line}: ${found.cause}`;
  };

  const confirm = () =>
    work.run(async () => {
      if (await buffer.confirm()) editor.close();
    });

  function discardAndLeave() {
    buffer.discardEdits();
    editor.leave();
  }

  const saveAndLeave = () =>
    work.run(async () => {
      try {
        if (await buffer.save()) editor.leave();
      } finally {
        editor.stay();
      }
    });

  onDocument("keydown", (event) => {
    if (!isShortcut(event, "s")) return;
    event.preventDefault();
    void work.run(buffer.save);
  });

  let pane!: HTMLElement;
  onMount(() => pane.focus());

  return (
    <section
      ref={pane}
      class="editor"
      aria-label="Editor"
      tabIndex={-1}
      style={{ "flex-basis": `${100 * (preferences.editorShare ?? DEFAULT_SHARE)}%` }}
    >
      <Divider />
      <header class="bar">
        <h2 class="clipped" title={path}>
          {key.name}
        </h2>
        <Show when={!buffer.conflict()}>
          <div class="segments" role="radiogroup" aria-label="View">
            <For each={VIEWS}>
              {(name) => (
                <label>
                  <input type="radio" name="view" checked={view() === name} onChange={() => chooseView(name)} />
                  {name}
                </label>
              )}
            </For>
          </div>
        </Show>
        <IconButton label="Close editor" onClick={editor.close}>
          <X />
        </IconButton>
      </header>
      <Show when={buffer.conflict()} keyed>
        {(theirs) => <Conflict theirs={theirs} />}
      </Show>
      <Show when={view() === "Rendered"}>
        <Rendered text={buffer.text()} />
      </Show>
      {/* The source stays mounted, to keep its undo history. */}
      <div class="source" hidden={view() !== "Source"}>
        <Source text={buffer.text()} onEdit={buffer.edit} />
      </div>
      <footer>
        <Alert message={problem()} />
        <Alert message={work.failure()} />
        <div class="actions">
          <span class="hint clipped" role="status">
            {buffer.conflict() ? "" : buffer.dirty() ? "Unsaved edits" : "Saved"}
          </span>
          <Show
            when={buffer.conflict()}
            keyed
            fallback={
              <>
                <Button
                  title={shortcutLabel("s")}
                  aria-disabled={!buffer.dirty()}
                  onClick={() => work.run(buffer.save)}
                >
                  Save
                </Button>
                <Show when={props.awaitsUser}>
                  <Button look="primary" aria-disabled={work.busy()} onClick={confirm}>
                    {isPlan ? "Approve" : "Accept"}
                  </Button>
                </Show>
              </>
            }
          >
            {(theirs) => (
              <>
                {theirs !== "deleted" && (
                  <Button onClick={() => buffer.takeTheirs(theirs)}>Use the disk version</Button>
                )}
                <Button onClick={() => work.run(() => buffer.keepMine(theirs))}>Keep my version</Button>
              </>
            )}
          </Show>
        </div>
      </footer>
      <Show when={editor.leaving()}>
        <Dialog
          title="Close with unsaved edits?"
          text={`Your edits to ${key.name} are not saved.`}
          onDismiss={editor.stay}
        >
          <Button onClick={editor.stay}>Keep editing</Button>
          <Button look="danger" onClick={discardAndLeave}>
            Discard edits
          </Button>
          <Show when={!buffer.conflict()}>
            <Button look="primary" onClick={saveAndLeave}>
              Save and close
            </Button>
          </Show>
        </Dialog>
      </Show>
    </section>
  );
}

function Rendered(props: { text: string }) {
  const [blocks] = createResource(
    () => ({ type: "render" as const, text: props.text }),
    (command) => ask(command).catch(report),
  );
  return (
    <div class="rendered">
      <Index each={blocks() ?? []}>{(block) => <Markdown html={block().html} />}</Index>
    </div>
  );
}

function Conflict(props: { theirs: Document | "deleted" }) {
  return (
    <>
      <p class="conflict" role="alert">
        {props.theirs === "deleted"
          ? "This file was deleted after you opened it. Keeping your version writes it again."
          : "This file changed on disk after you opened it. Choose the version to go on with."}
      </p>
      {props.theirs !== "deleted" && (
        <>
          <h3 class="label">On disk</h3>
          <pre class="theirs">{props.theirs.text}</pre>
          <h3 class="label">Your version</h3>
        </>
      )}
    </>
  );
}
