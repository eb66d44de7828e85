import { createSignal, Index, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { ChangedFile, Review, TurnId } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { EmptyState } from "../../kit/EmptyState";
import { pluralize } from "../../kit/format";
import { SegmentedControl } from "../../kit/SegmentedControl";
import { type ChangesTarget, useOpenSession } from "../../state/open-session";
import { createQuery } from "../../state/query";
import { Pane } from "../../widgets/pane/Pane";
import { BreachNote } from "./Breaches";
import { CommentList } from "./CommentList";
import { createLineComments, type LineComments } from "./comments";
import type { ReviewState } from "./FileChanges";
import { FileList } from "./FileList";
import { GapNotes, LineCounts } from "./marks";
import { RiskDialog } from "./RiskDialog";
import { createUndoRedo, RedoButton, RestoreButton, type UndoRedo } from "./undo";
import "./changes.css";

const SCOPES = [
  { value: "turn", name: "This turn" },
  { value: "session", name: "Whole session" },
] as const;

/** The diffs of a turn or of the whole session. */
export function ChangesPane({ target, onClose }: { target: ChangesTarget; onClose: () => void }) {
  const { session, openPane } = useOpenSession();
  const [scope, setScope] = createSignal(target.scope);
  const comments = createLineComments(session.id);

  const scopes = <SegmentedControl compact label="Scope" choices={SCOPES} value={scope()} onValue={setScope} />;

  return (
    <Pane
      name="Changes"
      title={target.turn ? "Changes" : "Changes of the whole session"}
      tools={target.turn && scopes}
      closeLabel="Close changes"
      onClose={onClose}
    >
      <div class="pane-body changes">
        <Show when={scope()} keyed>
          {(scope) => (
            <ReviewView
              turn={scope === "turn" ? target.turn : undefined}
              start={target}
              comments={comments}
              onPreview={(root, path, line) =>
                openPane({ kind: "file", path: `${root}/${path}`, line, back: { ...target, scope, path, line: null } })
              }
            />
          )}
        </Show>
        <CommentList comments={comments} />
      </div>
    </Pane>
  );
}

function ReviewView(props: {
  turn: TurnId | undefined;
  start: ChangesTarget;
  comments: LineComments;
  onPreview: (root: string, path: string, line: number | null) => void;
}) {
  const { session } = useOpenSession();
  const { turn, comments } = props;
  const undoRedo = turn ? createUndoRedo(turn) : undefined;
  const review = createQuery({
    topics: ["changes"],
    params: () => ({ type: "review" as const, session: session.id, turn: turn ?? null }),
    load: ask,
    key: "path",
  });
  const breaches = () => review.value()?.breaches ?? [];
  const state: ReviewState = { turn, undoRedo, comments, breaches, reveal: props.start, seen: new Map() };
  /** Those of commands, and of files that the review does not list. */
  const elsewhere = () => breaches().filter(({ path }) => !review.value()?.files.some((file) => file.path === path));

  return (
    <div class="pane-body">
      <Alert message={review.failure() ?? undoRedo?.failure()} />
      <Show when={review.value()}>
        {(review) => (
          <>
            <Show when={review().files.length > 0}>
              <Totals review={review()} undoRedo={undoRedo} />
            </Show>
            <GapNotes gaps={review()} />
            <Show when={elsewhere().length > 0 && turn}>
              {(turn) => (
                <div class="other-breaches">
                  <Index each={elsewhere()}>{(breach) => <BreachNote turn={turn()} breach={breach()} apart />}</Index>
                </div>
              )}
            </Show>
            <Show when={review().files.length > 0} fallback={review().unavailable ? undefined : <NoChanges />}>
              <FileList
                files={review().files}
                state={state}
                start={props.start.path}
                onPreview={(path, line) => props.onPreview(review().root, path, line)}
              />
            </Show>
          </>
        )}
      </Show>
      {undoRedo && <RiskDialog undoRedo={undoRedo} />}
    </div>
  );
}

function Totals(props: { review: Review; undoRedo: UndoRedo | undefined }) {
  const files = () => props.review.files;
  const sum = (count: (file: ChangedFile) => number) => files().reduce((total, file) => total + count(file), 0);

  return (
    <div class="change-line">
      <span class="change-count">{pluralize(files().length, "file")}</span>
      <LineCounts of={{ added: sum((file) => file.added), removed: sum((file) => file.removed) }} />
      <span class="hint clipped">Click a line's number to comment</span>
      <Show when={props.undoRedo} keyed>
        {(undoRedo) => (
          <span class="change-tools">
            <Show when={files().some((file) => file.undone !== "all" && file.doubt !== "outside")}>
              <RestoreButton undoRedo={undoRedo} onPress={() => undoRedo.undo()}>
                Undo turn
              </RestoreButton>
            </Show>
            <RedoButton undoRedo={undoRedo} redo={props.review.redo} />
          </span>
        )}
      </Show>
    </div>
  );
}

const NoChanges = () => (
  <EmptyState
    title="No changes"
    text={
      useOpenSession().session.imported
        ? "Imported turns have no snapshots, so only those that run in Frond are listed here. Each edit is shown in the transcript."
        : "Files that the agent edits, or that its commands change, are listed here once a turn ends. What you undid is left out."
    }
  />
);
