import { createMemo, createSignal, onMount } from "solid-js";
import { Virtualizer, type VirtualizerHandle } from "virtua/solid";
import type { Cursor } from "./cursor";
import { FileChanges } from "./FileChanges";
import type { ReviewState } from "./state";
import "./diff-lines.css";

export function FileList({ state, cursor, name }: { state: ReviewState; cursor: Cursor; name: string }) {
  const files = createMemo(() => [...state.files()]);
  /** The file that last had the focus stays mounted off screen, or the keyboard would lose its place. */
  const [focused, setFocused] = createSignal<string>();
  let list: VirtualizerHandle | undefined;
  let scroller!: HTMLDivElement;
  onMount(() => cursor.attach(scroller, list));

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit scrolls by keyboard only what can take the focus.
    <div ref={scroller} class="change-list" role="document" aria-label={name} tabIndex={0}>
      <Virtualizer
        ref={list}
        data={files()}
        itemSize={37}
        keepMounted={[cursor.indexOf(focused())].filter((index) => index >= 0)}
        onScroll={cursor.onScroll}
      >
        {(file) => (
          <div onFocusIn={() => setFocused(file.path)}>
            <FileChanges
              file={file}
              state={state}
              isCurrent={cursor.current() === file.path}
              onViewed={(on) => cursor.setViewed(file, on)}
            />
          </div>
        )}
      </Virtualizer>
    </div>
  );
}
