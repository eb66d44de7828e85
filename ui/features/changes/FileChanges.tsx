import ChevronRight from "lucide-solid/icons/chevron-right";
import Eye from "lucide-solid/icons/eye";
import { createEffect, Index, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { ChangedFile, FileDiff, TurnId } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { IconButton } from "../../kit/Button";
import { nameOf } from "../../kit/paths";
import { useOpenSession } from "../../state/open-session";
import { createLive } from "../../state/query";
import type { LineComments } from "./comments";
import { HunkView } from "./HunkView";
import { DoubtMark, LineCounts, UndoneMark } from "./marks";
import { RestoreButton, type Undoing } from "./undo";

/** What the files of one review share. */
export type Reviewing = {
  /** Both are absent for the whole session. */
  turn?: TurnId;
  undoing?: Undoing;
  comments: LineComments;
  /** The diffs seen so far, so that a file that scrolls back in has its height at once. */
  seen: Map<string, FileDiff>;
};

const KINDS = { created: "New", edited: undefined, deleted: "Deleted", moved: "Moved" };

export function FileChanges(props: {
  file: ChangedFile;
  reviewing: Reviewing;
  open: boolean;
  onToggle: () => void;
  onPreview: (line: number | null) => void;
}) {
  const { file, reviewing } = props;
  const name = nameOf(file.path);
  const exists = () => (file.undone === "all" ? !["created", "moved"].includes(file.kind) : file.kind !== "deleted");

  return (
    <article class="file-changes" classList={{ undone: file.undone === "all" }} aria-label={file.path} tabIndex={-1}>
      <header>
        <button type="button" title={file.path} aria-expanded={props.open} onClick={() => props.onToggle()}>
          <ChevronRight />
          <span class="file-name clipped">{name}</span>
          <span class="file-folder hint clipped">{file.path.slice(0, -name.length - 1)}</span>
        </button>
        <Show when={KINDS[file.kind]}>{(kind) => <span class="hint">{kind()}</span>}</Show>
        <LineCounts of={file} />
        <DoubtMark file={file} />
        <UndoneMark extent={file.undone} />
        <span class="change-tools">
          <Show when={file.undone !== "all" && reviewing.undoing}>
            {(undoing) => (
              <RestoreButton
                aria-label={`Undo file ${file.path}`}
                undoing={undoing()}
                onPress={() => undoing().undo(file.path)}
              >
                Undo file
              </RestoreButton>
            )}
          </Show>
          <Show when={exists()} fallback={<span class="no-preview" />}>
            <IconButton
              label={`Preview ${file.path}`}
              onClick={() => props.onPreview(reviewing.seen.get(file.path)?.hunks[0]?.newStart ?? null)}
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
        <Hunks path={file.path} reviewing={reviewing} />
      </Show>
    </article>
  );
}

/** It asks for the diff, so only files that are open and on screen cost one. */
function Hunks({ path, reviewing }: { path: string; reviewing: Reviewing }) {
  const { session } = useOpenSession();
  const { turn = null, undoing, comments, seen } = reviewing;
  const live = createLive({
    topics: ["changes"],
    question: () => ({ type: "fileDiff" as const, session: session.id, turn, path }),
    load: ask,
  });
  const diff = () => live.value() ?? seen.get(path);
  createEffect(() => {
    const loaded = live.value();
    if (loaded) seen.set(path, loaded);
  });
  /** The only hunk is the whole file, which has its own button. */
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
                <Show when={!hunk().undone && undoing}>
                  {(undoing) => (
                    <RestoreButton
                      aria-label={`Undo hunk ${index + 1}`}
                      undoing={undoing()}
                      onPress={() => undoing().undo(path, index)}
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
