import { createEffect, createMemo, createSignal, lazy, Match, Show, Switch } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Choice, Removal } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { isShortcut, shortcutLabel } from "../../kit/keys";
import { onDocument } from "../../kit/listen";
import { SegmentedControl } from "../../kit/SegmentedControl";
import { createWork } from "../../kit/work";
import { onChanged } from "../../state/query";
import { DiffView } from "../diff/DiffView";
import { Pane } from "../pane/Pane";
import { PaneDocument } from "../pane/PaneDocument";
import { RenderedMarkdown } from "../RenderedMarkdown";
import type { Buffer } from "./buffer";
import { CommentList } from "./CommentList";
import { ConflictDiff } from "./ConflictDiff";
import { createComments } from "./comments";
import { EntryActions } from "./EntryActions";
import type { Editor } from "./editor";
import { Notices } from "./Notices";
import { PlanActions } from "./PlanActions";
import { UnsavedDialog } from "./UnsavedDialog";
import "./editor.css";

const Source = lazy(() => import("./Source"));

type View = "Changes" | "Rendered" | "Source";

export function EditorPane(props: {
  editor: Editor;
  buffer: Buffer;
  /** Whether the card that the buffer was opened from still waits for a decision. */
  awaitsUser?: boolean;
  /** The modes that the agent can switch to, if it is in a read-only mode. */
  readOnly?: Choice[] | null;
}) {
  const { editor, buffer } = props;
  const work = createWork();
  const isPlan = buffer.key.kind === "plan";
  const card = () => (props.awaitsUser ? buffer.card : undefined);
  const entryWaits = () => ["waiting", "unused"].includes(buffer.saved().entry?.status ?? "");
  const close = () => editor.buffer() === buffer && editor.close();

  // The file may also have changed while another session was on screen.
  buffer.refresh();
  onChanged(["documents"], buffer.refresh);

  /** An entry that was never accepted has no earlier version to compare with. */
  const changes = () => (isPlan || buffer.saved().entry?.inUse ? buffer.saved().changes : null);
  const views = (): View[] => (changes() ? ["Changes", "Rendered", "Source"] : ["Rendered", "Source"]);
  // An entry that is opened without its card is opened to be edited.
  const defaultView = isPlan || props.awaitsUser ? "Rendered" : "Source";
  const [chosenView, chooseView] = createSignal<View>(
    buffer.dirty() || buffer.saved().problem ? "Source" : changes() ? "Changes" : defaultView,
  );
  const view = createMemo(() =>
    buffer.conflict() ? "Source" : views().includes(chosenView()) ? chosenView() : defaultView,
  );
  // Remember the fallback, so that the editor does not jump back when the chosen view is available again.
  createEffect(() => chooseView(view()));

  const comments = createComments(`${buffer.project}:${buffer.key.name}`);
  const [sourcePassage, setSourcePassage] = createSignal("");
  const [pagePassage, setPagePassage] = createSignal("");
  const onSelect = () => (isPlan && card() ? setPagePassage : undefined);
  let body!: HTMLDivElement;
  const focusBody = () => body.querySelector<HTMLElement>(".pane-document, .source > div")?.focus();

  const [removal, setRemoval] = createSignal<Removal>();
  /** A removal can be undone for as long as the file is as the removal left it. */
  const undoable = () => removal()?.replacement === (buffer.deleted() ? null : buffer.saved().hash) && removal();
  const removed = () => undoable() && buffer.deleted();
  const undo = (removal: Removal) =>
    work.run(() => buffer.rewrite(() => ask({ type: "undoRemoval", project: buffer.project, removal })));

  onDocument("keydown", (event) => {
    if (!isShortcut(event, "s")) return;
    event.preventDefault();
    void work.run(buffer.save);
  });

  const SaveControls = () => (
    <>
      <span class="hint clipped" role="status">
        {buffer.dirty() ? "Unsaved" : "Saved"}
      </span>
      <Show when={buffer.dirty()}>
        <Button title={shortcutLabel("s")} onClick={() => work.run(buffer.save)}>
          Save
        </Button>
      </Show>
    </>
  );

  return (
    <Pane
      name="Editor"
      title={buffer.key.name}
      tooltip={buffer.saved().path}
      closeLabel="Close editor"
      onClose={editor.close}
      tools={
        <Show when={!buffer.conflict()}>
          <SegmentedControl
            compact
            label="View"
            choices={views().map((name) => ({ value: name, name }))}
            value={view()}
            onValue={chooseView}
          />
        </Show>
      }
    >
      <Show when={undoable()} keyed>
        {(removal) => (
          <p class="pane-notice undoable" role="status">
            {removal.replacement ? "Discarded. The file is back as it was." : "Discarded. The file is gone."}
            <Button look="quiet" onClick={() => undo(removal)}>
              Undo
            </Button>
          </p>
        )}
      </Show>
      <Show when={!removed()}>
        <Notices buffer={buffer} />
      </Show>
      <div ref={body} class="pane-body">
        <Show when={buffer.conflict()}>
          <ConflictDiff theirs={buffer.saved().text} mine={buffer.text()} />
          <h3 class="label">Your version</h3>
        </Show>
        <Show when={view() === "Changes" && changes()}>
          {(diff) => (
            <PaneDocument name="Changes" onSelect={onSelect()}>
              <DiffView
                diff={diff()}
                caption={`Since you last ${isPlan ? "reviewed" : "accepted"} it${buffer.dirty() ? ", without your unsaved edits" : ""}`}
              />
            </PaneDocument>
          )}
        </Show>
        <Show when={view() === "Rendered"}>
          <PaneDocument name="Rendered document" onSelect={onSelect()} marked={comments.all()}>
            <Show when={buffer.saved().entry?.description}>
              {(description) => <p class="entry-lead">{description()}</p>}
            </Show>
            <RenderedMarkdown text={buffer.text()} />
          </PaneDocument>
        </Show>
        {/* The source stays mounted, to keep its undo history. */}
        <div class="source" hidden={view() !== "Source"}>
          <Source text={buffer.text()} onEdit={buffer.edit} onSelect={setSourcePassage} />
        </div>
      </div>
      <Show when={isPlan && !buffer.conflict() && (card() || comments.all().length > 0)}>
        <CommentList
          comments={comments}
          passage={view() === "Source" ? sourcePassage() : pagePassage()}
          open={card() !== undefined}
          onDone={focusBody}
        />
      </Show>
      <footer>
        {/* In the footer this notice does not shift the text, and is next to the button that approves. */}
        <Show when={buffer.reloaded() && !buffer.deleted()}>
          <p class="reloaded" role="status">
            The file changed on disk. This is the new version.
          </p>
        </Show>
        <Alert message={work.failure()} />
        <Switch
          fallback={
            <div class="actions">
              <SaveControls />
            </div>
          }
        >
          <Match when={removed() && !buffer.dirty()}>
            <div class="actions">
              <Button onClick={editor.close}>Close</Button>
            </div>
          </Match>
          <Match when={buffer.conflict() || buffer.deleted()}>
            <div class="actions">
              <Show when={buffer.conflict()} fallback={<Button onClick={editor.close}>Close</Button>}>
                <Button onClick={buffer.takeTheirs}>Use the disk version</Button>
              </Show>
              <Button onClick={() => work.run(buffer.keepMine)}>Keep my version</Button>
            </div>
          </Match>
          <Match when={isPlan && card()} keyed>
            {(card) => (
              <PlanActions
                buffer={buffer}
                card={card}
                comments={comments}
                readOnly={props.readOnly}
                work={work}
                onDecided={close}
              >
                <SaveControls />
              </PlanActions>
            )}
          </Match>
          <Match when={card() || entryWaits()}>
            <EntryActions buffer={buffer} card={card()} work={work} onDecided={close} onRemoved={setRemoval}>
              <SaveControls />
            </EntryActions>
          </Match>
        </Switch>
      </footer>
      <Show when={editor.leaving()}>
        <UnsavedDialog editor={editor} buffer={buffer} work={work} />
      </Show>
    </Pane>
  );
}
