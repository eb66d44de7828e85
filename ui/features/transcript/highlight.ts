import { onCleanup } from "solid-js";

const patternOf = (text: string) =>
  new RegExp(
    text
      .trim()
      .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
      .replace(/\s+/g, "\\s+"),
    "giu",
  );

export const containsText = (whole: string, text: string) => patternOf(text).test(whole);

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

function rangesOf(element: Element, text: string): Range[] {
  if (!text.trim()) return [];
  const nodes: { node: Node; start: number }[] = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  let whole = "";
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node instanceof Text) nodes.push({ node, start: whole.length });
    whole += node.nodeName === "BR" ? "\n" : (node.nodeValue ?? "");
  }
  return [...whole.matchAll(patternOf(text))].map(({ index, 0: match }) => {
    const range = new Range();
    const first = nodes.findLast(({ start }) => start <= index);
    const last = nodes.findLast(({ start }) => start < index + match.length);
    if (first) range.setStart(first.node, index - first.start);
    if (last) range.setEnd(last.node, index + match.length - last.start);
    return range;
  });
}
