import Maximize2 from "lucide-solid/icons/maximize-2";
import Minimize2 from "lucide-solid/icons/minimize-2";
import { createMemo, createSignal, Index, Show } from "solid-js";
import { Alert } from "../../kit/Alert";
import { Button, IconButton } from "../../kit/Button";
import { EmptyState } from "../../kit/EmptyState";
import { onDocument, onWindowFocus } from "../../kit/listen";
import { SegmentedControl } from "../../kit/SegmentedControl";
import { openSessionDialog } from "../../state/dialogs";
import { type ChangesTarget, useOpenSession } from "../../state/open-session";
import { preferences } from "../../state/preferences";
import { Pane } from "../../widgets/pane/Pane";
import { BreachNote } from "./Breaches";
import { CommentList } from "./CommentList";
import { createLineComments } from "./comments";
import { createCursor } from "./cursor";
import { FileList } from "./FileList";
import { FileTree } from "./FileTree";
import { createLiveReview } from "./live-review";
import { GapNotes } from "./marks";
import { ReviewTools } from "./ReviewTools";
import { RiskDialog } from "./RiskDialog";
import { createReviewState, type Source } from "./state";
import { createSessionUndo, createUndoRedo, RedoButton, RestoreButton } from "./undo";
import "./changes.css";

type Scope = ChangesTarget["scope"];

/** The diffs of a turn, of the whole session, or of all that the branch has beyond its base. */
export function ChangesPane({ target, onClose }: { target: ChangesTarget; onClose: () => void }) {
  const { session, items, branch } = useOpenSession();
  const [scope, setScope] = createSignal(target.scope);
  const [isWide, setIsWide] = createSignal(false);
  const turn = () => target.turn ?? items.inOrder().findLast((item) => item.turn)?.turn ?? null;
  const choices = (): { value: Scope; name: string }[] => [
    ...(turn() ? [{ value: "turn" as const, name: target.turn ? "This turn" : "Last turn" }] : []),
    { value: "session", name: "Whole session" },
    ...(branch() ? [{ value: "branch" as const, name: "Branch" }] : []),
  ];
  const source = createMemo(
    (): Source => ({
      session: session.id,
      turn: scope() === "turn" ? turn() : null,
      against: scope() === "branch" ? "base" : undefined,
    }),
    undefined,
    { equals: (a, b) => a.turn === b.turn && a.against === b.against },
  );

  const tools = (
    <>
      <SegmentedControl compact label="Scope" choices={choices()} value={scope()} onValue={setScope} />
      <IconButton label={isWide() ? "Show the chat" : "Widen"} onClick={() => setIsWide(!isWide())}>
        <Show when={isWide()} fallback={<Maximize2 />}>
          <Minimize2 />
        </Show>
      </IconButton>
    </>
  );

  return (
    <Pane name="Changes" title="Changes" tools={tools} wide={isWide()} closeLabel="Close changes" onClose={onClose}>
      <Show when={source()} keyed>
        {(shown) => <ReviewView source={shown} target={{ ...target, scope: scope() }} isWide={isWide()} />}
      </Show>
    </Pane>
  );
}

function ReviewView(props: { source: Source; target: ChangesTarget; isWide: boolean }) {
  const { session, openPane, branch } = useOpenSession();
  const { source, target } = props;
  const comments = createLineComments(session.id);
  const ofTurn = source.turn ? createUndoRedo(source.turn) : undefined;
  const undoRedo = ofTurn ?? (source.against ? undefined : createSessionUndo(session.id));
  const review = createLiveReview(source, session);
  // The user may have edited or committed in another program.
  if (source.against) onWindowFocus(review.refresh);
  const files = () => review.value()?.files ?? [];
  const breaches = () => review.value()?.breaches ?? [];
  const state = createReviewState({
    source,
    files,
    breaches,
    comments,
    start: target,
    sideBySide: () => preferences.sideBySide ?? false,
    undoRedo: () => (review.value()?.running ? undefined : ofTurn),
    onPreview: (path, line) =>
      openPane({ kind: "file", path: `${review.value()?.root}/${path}`, line, back: { ...target, path, line: null } }),
  });
  const cursor = createCursor(state);
  const [treeChoice, setTreeChoice] = createSignal<boolean>();
  const hasTree = () => treeChoice() ?? (props.isWide && files().length > 1);
  /** Those of commands, and of files that the review does not list. */
  const elsewhere = () => breaches().filter(({ path }) => !files().some((file) => file.path === path));
  onDocument(
    "keydown",
    (event) =>
      event.target instanceof Element &&
      event.target.closest(".pane") &&
      !event.target.closest("dialog") &&
      cursor.onKeyDown(event),
  );

  function showComment(index: number) {
    cursor.show(comments.all()[index]?.path);
    comments.focus(index);
  }

  const Actions = () => (
    <Show when={!review.value()?.running} fallback={<span class="chip">Following the turn</span>}>
      <Show when={!source.against && files().length > 0}>
        <Button look="quiet" onClick={() => openSessionDialog(session, "review")}>
          Review with…
        </Button>
      </Show>
      <Show when={undoRedo} keyed>
        {(undoRedo) => (
          <>
            <Show when={files().some((file) => file.undone !== "all" && file.doubt !== "outside")}>
              <RestoreButton undoRedo={undoRedo} onPress={() => undoRedo.undo()}>
                {ofTurn ? "Undo turn" : "Undo session"}
              </RestoreButton>
            </Show>
            <RedoButton
              undoRedo={undoRedo}
              redo={ofTurn || files().length === 0 ? (review.value()?.redo ?? null) : null}
            />
          </>
        )}
      </Show>
    </Show>
  );

  return (
    <div class="pane-body changes">
      <Alert message={review.failure() ?? undoRedo?.failure()} />
      <Show when={review.value()}>
        {(review) => (
          <>
            <Show when={files().length > 0 || review().redo}>
              <ReviewTools state={state} hasTree={hasTree()} onTree={setTreeChoice}>
                <Actions />
              </ReviewTools>
            </Show>
            <GapNotes gaps={review()} />
            <Show when={elsewhere().length > 0 && source.turn}>
              {(turn) => (
                <div class="other-breaches">
                  <Index each={elsewhere()}>{(breach) => <BreachNote turn={turn()} breach={breach()} apart />}</Index>
                </div>
              )}
            </Show>
            <Show
              when={files().length > 0}
              fallback={
                review().unavailable ? undefined : (
                  <EmptyState title="No changes" text={whyEmpty(source, session.imported, branch()?.base)} />
                )
              }
            >
              <div class="review">
                <Show when={hasTree()}>
                  <FileTree state={state} cursor={cursor} />
                </Show>
                <FileList name="Changed files" state={state} cursor={cursor} />
              </div>
            </Show>
          </>
        )}
      </Show>
      <CommentList comments={comments} onShow={showComment} />
      {undoRedo && <RiskDialog undoRedo={undoRedo} />}
    </div>
  );
}

function whyEmpty(source: Source, isImported: boolean, base: string | null | undefined): string {
  if (source.against)
    return base
      ? `This branch has nothing that ${base} lacks.`
      : "Everything is committed, and there is no base to compare with.";
  if (isImported)
    return "Imported turns have no snapshots, so only those that run in Frond are listed here. Each edit is shown in the transcript.";
  return "Files that the agent edits, or that its commands change, are listed here. What you undid is left out.";
}
