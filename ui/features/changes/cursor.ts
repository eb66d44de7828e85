import { createSignal } from "solid-js";
import type { VirtualizerHandle } from "virtua/solid";
import type { ChangedFile } from "../../bridge/model";
import type { ReviewState } from "./state";

/** A hunk counts as reached when it is this far below the top, under its file's header. */
const HUNK_OFFSET = 72;

export type Cursor = ReturnType<typeof createCursor>;

/** The file that the user is at, and the ways to move on from it. */
export function createCursor(state: ReviewState) {
  const [current, setCurrent] = createSignal(state.start?.path);
  const indexOf = (path: string | undefined) => state.files().findIndex((file) => file.path === path);
  const index = () => Math.max(0, indexOf(current()));
  let list: VirtualizerHandle | undefined;
  let scroller: HTMLElement | undefined;

  function goTo(at: number) {
    const file = state.files()[at];
    if (!file) return;
    setCurrent(file.path);
    list?.scrollToIndex(at);
  }

  function show(path: string | undefined) {
    if (path) state.setOpen(path, true);
    goTo(indexOf(path));
  }

  function stepThroughHunks(by: 1 | -1) {
    if (!scroller) return;
    const mark = scroller.getBoundingClientRect().top + HUNK_OFFSET;
    const distances = [...scroller.querySelectorAll(".hunk")].map(
      (hunk) => by * (hunk.getBoundingClientRect().top - mark),
    );
    const [nearest, before] = [Math.min(...distances.filter((distance) => distance > 2)), scroller.scrollTop];
    if (Number.isFinite(nearest)) scroller.scrollTop += by * nearest;
    if (scroller.scrollTop === before) show(state.files()[index() + by]?.path);
  }

  function setViewed(file: ChangedFile, on: boolean) {
    const hasScrolledPast = list && list.getItemOffset(indexOf(file.path)) < list.scrollOffset;
    state.setViewed(file, on);
    // Folding a file whose top is out of sight would otherwise jump into a later one.
    if (hasScrolledPast) goTo(indexOf(file.path));
  }

  function toggleViewed() {
    const [at, file] = [index(), state.files()[index()]];
    if (!file) return;
    state.setViewed(file, !state.isViewed(file));
    if (state.isViewed(file)) goTo(at + 1);
  }

  const keys = new Map([
    ["j", () => goTo(index() + 1)],
    ["k", () => goTo(index() - 1)],
    ["n", () => stepThroughHunks(1)],
    ["p", () => stepThroughHunks(-1)],
    ["v", toggleViewed],
  ]);

  return {
    current,
    indexOf,
    show,
    setViewed,
    attach(element: HTMLElement, handle: VirtualizerHandle | undefined) {
      [scroller, list] = [element, handle];
      if (index() > 0) goTo(index());
    },
    /** The cursor stays where the keys put it for as long as that file is in sight. */
    onScroll(offset: number) {
      if (!list) return;
      const [first, last] = [
        list.findItemIndex(offset + HUNK_OFFSET / 2),
        list.findItemIndex(offset + list.viewportSize),
      ];
      const isAtEnd = offset + list.viewportSize >= list.scrollSize - 2;
      if (!isAtEnd || index() < first || index() > last) setCurrent(state.files()[first]?.path);
    },
    onKeyDown(event: KeyboardEvent) {
      const isTyping = event.target instanceof HTMLTextAreaElement || event.ctrlKey || event.metaKey || event.altKey;
      const move = isTyping ? undefined : keys.get(event.key);
      if (!move) return;
      event.preventDefault();
      scroller?.focus({ preventScroll: true });
      move();
    },
  };
}
