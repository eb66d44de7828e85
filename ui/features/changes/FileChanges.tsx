import ChevronRight from "lucide-solid/icons/chevron-right";
import Eye from "lucide-solid/icons/eye";
import { createEffect, Index, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { ChangedFile, FileDiff, TurnId } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { IconButton } from "../../kit/Button";
import { fileName } from "../../kit/paths";
import { useOpenSession } from "../../state/open-session";
import { createQuery } from "../../state/query";
import type { LineComments } from "./comments";
import { HunkView } from "./HunkView";
import { DoubtMark, LineCounts, UndoneMark } from "./marks";
import { RestoreButton, type UndoRedo } from "./undo";

/** The state that all files of one review share. */
export type ReviewState = {
  /** `turn` and `undoRedo` are undefined when the whole session is reviewed. */
  turn?: TurnId;
  undoRedo?: UndoRedo;
  comments: LineComments;
  /** The diffs seen so far, so that a file that scrolls back in has its height at once. */
  seen: Map<string, FileDiff>;
};

const KINDS = { created: "New", edited: undefined, deleted: "Deleted", moved: "Moved" };

export function FileChanges(props: {
  file: ChangedFile;
  state: ReviewState;
  open: boolean;
  onToggle: () => void;
  onPreview: (line: number | null) => void;
}) {
  const { file, state } = props;
  const name = fileName(file.path);
  const exists = () => (file.undone === "all" ? !["created", "moved"].includes(file.kind) : file.kind !== "deleted");

  return (
    <article class="file-changes" classList={{ undone: file.undone === "all" }} aria-label={file.path} tabIndex={-1}>
      <header>
        <button type="button" title={file.path} aria-expanded={props.open} onClick={() => props.onToggle()}>
          <ChevronRight class="chevron" />
          <span class="file-name clipped">{name}</span>
          <span class="file-folder hint clipped">{file.path.slice(0, -name.length - 1)}</span>
        </button>
        <Show when={KINDS[file.kind]}>{(kind) => <span class="hint">{kind()}</span>}</Show>
        <LineCounts of={file} />
        <DoubtMark file={file} />
        <UndoneMark extent={file.undone} />
        <span class="change-tools">
          <Show when={file.undone !== "all" && state.undoRedo}>
            {(undoRedo) => (
              <RestoreButton
                aria-label={`Undo file ${file.path}`}
                undoRedo={undoRedo()}
                onPress={() => undoRedo().undo(file.path)}
              >
                Undo file
              </RestoreButton>
            )}
          </Show>
          <Show when={exists()} fallback={<span class="no-preview" />}>
            <IconButton
              label={`Preview ${file.path}`}
              onClick={() => props.onPreview(state.seen.get(file.path)?.hunks[0]?.newStart ?? null)}
            >
              <Eye />
            </IconButton>
          </Show>
        </span>
      </header>
      <Show when={file.from}>
        <p class="moved-from hint">
          From <code>{file.from}</code>
        </p>
      </Show>
      <Show when={props.open}>
        <Hunks path={file.path} state={state} />
      </Show>
    </article>
  );
}

/** Loads the diff when mounted, so only open files that are on screen cost a request. */
function Hunks({ path, state }: { path: string; state: ReviewState }) {
  const { session } = useOpenSession();
  const { turn = null, undoRedo, comments, seen } = state;
  const live = createQuery({
    topics: ["changes"],
    params: () => ({ type: "fileDiff" as const, session: session.id, turn, path }),
    load: ask,
  });
  const diff = () => live.value() ?? seen.get(path);
  createEffect(() => {
    const loaded = live.value();
    if (loaded) seen.set(path, loaded);
  });
  /** A single hunk needs no Undo button, because the file's button does the same. */
  const hasSeveral = () => (diff()?.hunks.length ?? 0) > 1;

  return (
    <div class="hunks" aria-busy={!diff() && !live.failure()}>
      <Alert message={live.failure()} />
      <Index each={diff()?.hunks}>
        {(hunk, index) => (
          <>
            <Show when={hasSeveral()}>
              <div class="hunk-head hint">
                <span>From line {hunk().newStart}</span>
                <UndoneMark extent={hunk().undone ? "all" : "nothing"} />
                <Show when={!hunk().undone && undoRedo}>
                  {(undoRedo) => (
                    <RestoreButton
                      aria-label={`Undo hunk ${index + 1}`}
                      undoRedo={undoRedo()}
                      onPress={() => undoRedo().undo(path, index)}
                    >
                      Undo hunk
                    </RestoreButton>
                  )}
                </Show>
              </div>
            </Show>
            <HunkView path={path} hunk={hunk()} comments={comments} />
          </>
        )}
      </Index>
      <Show when={diff()?.remark}>{(remark) => <p class="hint">{remark()}</p>}</Show>
    </div>
  );
}
