import ChevronRight from "lucide-solid/icons/chevron-right";
import Eye from "lucide-solid/icons/eye";
import { createEffect, createMemo, Index, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Breach, ChangedFile, FileDiff, Hunk, TurnId } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { IconButton } from "../../kit/Button";
import { fileName } from "../../kit/paths";
import { type ChangesTarget, useOpenSession } from "../../state/open-session";
import { createQuery } from "../../state/query";
import { BreachNote, isOpen } from "./Breaches";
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
  breaches: () => Breach[];
  /** The place of the breach to scroll to, until that has been drawn. */
  reveal?: Pick<ChangesTarget, "path" | "line">;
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
        <Show when={state.breaches().some((breach) => breach.path === file.path && isOpen(breach))}>
          <span class="chip attention">Breaks a rule</span>
        </Show>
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
  const breaches = createMemo(() => state.breaches().filter((breach) => breach.path === path));
  /** Those of the file as a whole, and of lines that a long diff leaves out. */
  const withoutLine = () => breaches().filter(({ line }) => !diff()?.hunks.some((hunk) => holds(hunk, line)));

  return (
    <div class="hunks" aria-busy={!diff() && !live.failure()}>
      <Alert message={live.failure()} />
      <Show when={diff()}>
        <FileBreaches breaches={withoutLine()} state={state} apart />
      </Show>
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
            <HunkView path={path} hunk={hunk()} comments={comments}>
              {(line) => (
                <FileBreaches
                  breaches={breaches().filter((breach) => breach.line === line())}
                  state={state}
                  hunk={hasSeveral() ? index : undefined}
                />
              )}
            </HunkView>
          </>
        )}
      </Index>
      <Show when={diff()?.remark}>{(remark) => <p class="hint">{remark()}</p>}</Show>
    </div>
  );
}

/** Whether the hunk shows that line of the file as the agent left it. */
function holds({ newStart, lines }: Hunk, line: number | null): boolean {
  const length = lines.filter(({ kind }) => kind === "same" || kind === "added").length;
  return line !== null && line >= newStart && line < newStart + length;
}

/** Their Undo takes back `hunk`, or else the whole file. */
function FileBreaches(props: { breaches: Breach[]; state: ReviewState; hunk?: number; apart?: boolean }) {
  const { state } = props;
  const { turn, undoRedo } = state;
  if (!turn || !undoRedo) return null;

  function revealIfWanted(note: HTMLElement, { path, line }: Breach) {
    if (!line || path !== state.reveal?.path || line !== state.reveal.line) return;
    state.reveal = undefined;
    // The list makes room for a grown file only after it has measured it.
    requestAnimationFrame(() => requestAnimationFrame(() => note.scrollIntoView({ block: "center" })));
  }

  return (
    <Index each={props.breaches}>
      {(breach) => (
        <div ref={(note) => revealIfWanted(note, breach())}>
          <BreachNote
            turn={turn}
            breach={breach()}
            apart={props.apart && breach().line !== null}
            undo={
              <RestoreButton undoRedo={undoRedo} onPress={() => undoRedo.undo(breach().path, props.hunk)}>
                {props.hunk === undefined ? "Undo file" : "Undo hunk"}
              </RestoreButton>
            }
          />
        </div>
      )}
    </Index>
  );
}
