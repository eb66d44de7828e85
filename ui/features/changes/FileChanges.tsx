import ChevronRight from "lucide-solid/icons/chevron-right";
import Eye from "lucide-solid/icons/eye";
import { Show } from "solid-js";
import type { ChangedFile } from "../../bridge/model";
import { IconButton } from "../../kit/Button";
import { fileName } from "../../kit/paths";
import { isOpen } from "./Breaches";
import { FileDiffView } from "./FileDiffView";
import { DoubtMark, KINDS, LineCounts, UndoneMark } from "./marks";
import type { ReviewState } from "./state";
import { RestoreButton } from "./undo";

export function FileChanges(props: {
  file: ChangedFile;
  state: ReviewState;
  isCurrent: boolean;
  onViewed: (on: boolean) => void;
}) {
  const { file, state } = props;
  const name = fileName(file.path);
  const exists = () => (file.undone === "all" ? !["created", "moved"].includes(file.kind) : file.kind !== "deleted");
  const preview = () => state.onPreview?.(file.path, state.seen.get(file.path)?.diff.hunks[0]?.newStart ?? null);

  return (
    <article
      class="file-changes"
      classList={{ undone: file.undone === "all", current: props.isCurrent }}
      aria-label={file.path}
      tabIndex={-1}
    >
      <header>
        <button
          type="button"
          title={file.path}
          aria-expanded={state.isOpen(file)}
          onClick={() => state.setOpen(file.path, !state.isOpen(file))}
        >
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
        <Show when={state.comments}>
          <span class="change-tools">
            <Show when={file.undone !== "all" && state.undoRedo?.()}>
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
              <IconButton label={`Preview ${file.path}`} onClick={preview}>
                <Eye />
              </IconButton>
            </Show>
            <label class="viewed hint" title="Viewed (V)">
              <input
                type="checkbox"
                aria-label={`Viewed ${file.path}`}
                checked={state.isViewed(file)}
                onChange={(event) => props.onViewed(event.currentTarget.checked)}
              />
              <span>Viewed</span>
            </label>
          </span>
        </Show>
      </header>
      <Show when={file.from}>
        <p class="moved-from hint">
          From <code>{file.from}</code>
        </p>
      </Show>
      <Show when={state.isOpen(file)}>
        <FileDiffView file={file} state={state} />
      </Show>
    </article>
  );
}
