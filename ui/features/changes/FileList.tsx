import { createMemo, createSignal, onMount } from "solid-js";
import { createStore } from "solid-js/store";
import { Virtualizer, type VirtualizerHandle } from "virtua/solid";
import type { ChangedFile } from "../../bridge/model";
import { FileChanges, type ReviewState } from "./FileChanges";

/** Diffs start folded when there are more files than this, or more changed lines in one file that breaks no rule. */
const OPEN_FILES = 20;
const OPEN_LINES = 400;

export function FileList(props: {
  files: ChangedFile[];
  state: ReviewState;
  /** The file to scroll to and expand at first. */
  start: string | undefined;
  onPreview: (path: string, line: number | null) => void;
}) {
  const files = createMemo(() => [...props.files]);
  const indexOf = (path: string | undefined) => files().findIndex((file) => file.path === path);
  // The keys have a slash in front, because a file may be named `constructor`.
  const [toggled, setToggled] = createStore<Record<`/${string}`, boolean>>(
    props.start ? { [`/${props.start}`]: true } : {},
  );
  const isShort = (file: ChangedFile) => files().length <= OPEN_FILES && file.added + file.removed <= OPEN_LINES;
  const isOpen = (file: ChangedFile) =>
    toggled[`/${file.path}`] ?? (isShort(file) || props.state.breaches().some(({ path }) => path === file.path));
  /** The file that last had the focus stays mounted off screen, or the keyboard would lose its place. */
  const [focused, setFocused] = createSignal<string>();
  let list: VirtualizerHandle | undefined;
  onMount(() => indexOf(props.start) > 0 && list?.scrollToIndex(indexOf(props.start)));

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit scrolls by keyboard only what can take the focus.
    <div class="change-list" role="document" aria-label="Changed files" tabIndex={0}>
      <Virtualizer
        ref={list}
        data={files()}
        itemSize={37}
        keepMounted={[indexOf(focused())].filter((index) => index >= 0)}
      >
        {(file) => (
          <div onFocusIn={() => setFocused(file.path)}>
            <FileChanges
              file={file}
              state={props.state}
              open={isOpen(file)}
              onToggle={() => setToggled(`/${file.path}`, !isOpen(file))}
              onPreview={(line) => props.onPreview(file.path, line)}
            />
          </div>
        )}
      </Virtualizer>
    </div>
  );
}
