import { createEffect, type JSX, onCleanup } from "solid-js";
import { arrowStep } from "../../kit/commands";
import { onDocument } from "../../kit/listen";
import { rangesOf } from "../../kit/text-ranges";

const PASSAGES = "h1, h2, h3, h4, h5, h6, p, li:not(:has(p)), tr, .markdown pre, [data-line]:not([data-line=gap])";

/**
 * The scrolling, read-only body of a pane. With `onSelect` it reports the selected text,
 * and since it has no caret, the arrow keys select one passage after another.
 */
export function PaneDocument(props: {
  name: string;
  onSelect?: (passage: string) => void;
  /** Comments, whose passages are highlighted. */
  marked?: { passage: string | null }[];
  children: JSX.Element;
}) {
  let page!: HTMLDivElement;

  onDocument("selectionchange", () => {
    const selection = getSelection();
    if (selection && page.contains(selection.anchorNode)) props.onSelect?.(selection.toString());
    // Tabbing to the Selection button clears the selection, but the button still needs the passage.
    else if (!document.activeElement?.matches(".comments > header button")) props.onSelect?.("");
  });
  onCleanup(() => props.onSelect?.(""));

  createEffect(() => {
    const passages = props.marked?.flatMap(({ passage }) => passage ?? []) ?? [];
    if (passages.length === 0 || !("highlights" in CSS)) return;
    const mark = () =>
      CSS.highlights.set("commented", new Highlight(...passages.flatMap((it) => rangesOf(page, it).slice(0, 1))));
    // The text is rendered by the engine, and so comes later.
    const observer = new MutationObserver(mark);
    observer.observe(page, { childList: true, characterData: true, subtree: true });
    mark();
    onCleanup(() => {
      observer.disconnect();
      CSS.highlights.delete("commented");
    });
  });

  function step(event: KeyboardEvent) {
    const by = arrowStep(event);
    const selection = getSelection();
    if (!props.onSelect || !by || !selection || event.shiftKey) return;
    const passages = [...page.querySelectorAll(PASSAGES)].filter((passage) => passage.textContent?.trim());
    const current = passages.findLastIndex((passage) => passage.contains(selection.anchorNode));
    const top = page.getBoundingClientRect().top;
    const next = current < 0 ? passages.find((it) => it.getBoundingClientRect().top >= top) : passages[current + by];
    if (!next) return;
    event.preventDefault();
    selection.selectAllChildren(next);
    // The event comes later, maybe after the next key.
    props.onSelect(selection.toString());
    next.scrollIntoView({ block: "nearest" });
  }

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit scrolls by keyboard only what can take the focus.
    <div ref={page} class="pane-document" role="document" aria-label={props.name} tabIndex={0} on:keydown={step}>
      {props.children}
    </div>
  );
}
