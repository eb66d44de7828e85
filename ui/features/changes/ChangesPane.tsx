import { createSignal, For, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { ChangedFile, Review, TurnId } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Empty } from "../../kit/EmptyState";
import { counted } from "../../kit/format";
import { type ChangesReading, useOpenSession } from "../../state/open-session";
import { createLive } from "../../state/query";
import { Pane } from "../../widgets/pane/Pane";
import { CommentList } from "./CommentList";
import { createLineComments, type LineComments } from "./comments";
import type { Reviewing } from "./FileChanges";
import { FileList } from "./FileList";
import { GapNotes, LineCounts } from "./marks";
import { RiskDialog } from "./RiskDialog";
import { createUndoing, RedoButton, RestoreButton, type Undoing } from "./undo";
import "./changes.css";

const SCOPES = [
  { value: "turn", name: "This turn" },
  { value: "session", name: "Whole session" },
] as const;

/** The diffs of a turn or of the whole session. */
export function ChangesPane({ reading, onClose }: { reading: ChangesReading; onClose: () => void }) {
  const { session, read } = useOpenSession();
  const [scope, setScope] = createSignal(reading.scope);
  const comments = createLineComments(session.id);

  const scopes = (
    <div class="segments" role="radiogroup" aria-label="Scope">
      <For each={SCOPES}>
        {({ value, name }) => (
          <label>
            <input type="radio" name="scope" checked={scope() === value} onChange={() => setScope(value)} />
            {name}
          </label>
        )}
      </For>
    </div>
  );

  return (
    <Pane
      name="Changes"
      title={reading.turn ? "Changes" : "Changes of the whole session"}
      tools={reading.turn && scopes}
      closeLabel="Close changes"
      onClose={onClose}
    >
      <div class="pane-body changes">
        <Show when={scope()} keyed>
          {(scope) => (
            <ReviewView
              turn={scope === "turn" ? reading.turn : undefined}
              start={reading.path}
              comments={comments}
              onPreview={(root, path, line) =>
                read({ kind: "file", path: `${root}/${path}`, line, back: { ...reading, scope, path } })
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
  start: string | undefined;
  comments: LineComments;
  onPreview: (root: string, path: string, line: number | null) => void;
}) {
  const { session } = useOpenSession();
  const { turn, comments } = props;
  const undoing = turn ? createUndoing(turn) : undefined;
  const reviewing: Reviewing = { turn, undoing, comments, seen: new Map() };
  const review = createLive({
    topics: ["changes"],
    question: () => ({ type: "review" as const, session: session.id, turn: turn ?? null }),
    load: ask,
    key: "path",
  });

  return (
    <div class="pane-body">
      <Alert message={review.failure() ?? undoing?.failure()} />
      <Show when={review.value()}>
        {(review) => (
          <>
            <Show when={review().files.length > 0}>
              <Totals review={review()} undoing={undoing} />
            </Show>
            <GapNotes gaps={review()} />
            <Show when={review().files.length > 0} fallback={review().unavailable ? undefined : <NoChanges />}>
              <FileList
                files={review().files}
                reviewing={reviewing}
                start={props.start}
                onPreview={(path, line) => props.onPreview(review().root, path, line)}
              />
            </Show>
          </>
        )}
      </Show>
      {undoing && <RiskDialog undoing={undoing} />}
    </div>
  );
}

function Totals(props: { review: Review; undoing: Undoing | undefined }) {
  const files = () => props.review.files;
  const sum = (count: (file: ChangedFile) => number) => files().reduce((total, file) => total + count(file), 0);

  return (
    <div class="change-line">
      <span class="change-count">{counted(files().length, "file")}</span>
      <LineCounts of={{ added: sum((file) => file.added), removed: sum((file) => file.removed) }} />
      <span class="hint clipped">Click a line's number to comment</span>
      <Show when={props.undoing} keyed>
        {(undoing) => (
          <span class="change-tools">
            <Show when={files().some((file) => file.undone !== "all" && file.doubt !== "outside")}>
              <RestoreButton undoing={undoing} onPress={() => undoing.undo()}>
                Undo turn
              </RestoreButton>
            </Show>
            <RedoButton undoing={undoing} redo={props.review.redo} />
          </span>
        )}
      </Show>
    </div>
  );
}

const NoChanges = () => (
  <Empty
    title="No changes"
    text="Files that the agent edits, or that its commands change, are listed here once a turn ends. What you undid is left out."
  />
);
