import { onCleanup } from "solid-js";
import { rangesOf } from "../../kit/text-ranges";

let marked: Range[] = [];

/** Where the first marked text is on screen. */
export function markedRectangle(): DOMRect | undefined {
  const rectangle = marked[0]?.getBoundingClientRect();
  return rectangle?.height ? rectangle : undefined;
}

/** Marks `text` in `element` for as long as the caller lives. The nodes are left alone, since streaming patches them. */
export function markText(element: Element, text: string, onMarked: () => void) {
  let own: Range[] = [];
  function mark() {
    own = rangesOf(element, text);
    show(own);
  }
  // Colouring a block replaces its text nodes.
  const observer = new MutationObserver(mark);
  observer.observe(element, { childList: true, characterData: true, subtree: true });
  mark();
  const frame = requestAnimationFrame(onMarked);
  onCleanup(() => {
    cancelAnimationFrame(frame);
    observer.disconnect();
    if (marked === own) show([]);
  });
}

function show(ranges: Range[]) {
  marked = ranges;
  // An older WebKit has no highlights, and shows only the row's flash.
  if ("highlights" in CSS) CSS.highlights.set("found", new Highlight(...ranges));
}
