import { onCleanup } from "solid-js";

/** If `element` goes away with the focus in it, the area around it takes over, so that the keyboard keeps its place. */
export function handFocusBack(element: HTMLElement) {
  onCleanup(() => {
    if (!element.contains(document.activeElement)) return;
    element.parentElement?.closest<HTMLElement>("[tabindex]")?.focus({ preventScroll: true });
  });
}
