import { onCleanup } from "solid-js";

/**
 * When the focused element goes away, the browser sends the keyboard back to the top of the window.
 * This returns it to where it last was in `area`: that control, else the row now in that place, else the area.
 * A row marks the button to return to with `data-refocus`, if that is not its first.
 */
export function keepFocusWithin(area: HTMLElement) {
  let last: { control: HTMLElement; list?: Element; index: number } | undefined;

  area.addEventListener("focusin", ({ target }) => {
    if (!(target instanceof HTMLElement) || target.closest("dialog")) return;
    const row = target.closest(".rows > li");
    const list = row?.parentElement ?? undefined;
    last = { control: target, list, index: row && list ? [...list.children].indexOf(row) : 0 };
  });

  const observer = new MutationObserver(() => {
    if (!last || document.activeElement !== document.body) return;
    const row = last.list?.children[last.index] ?? last.list?.lastElementChild;
    const buttons = ["button[data-refocus]", "button"].map((kind) => row?.querySelector<HTMLElement>(kind));
    const successor = [last.control, ...buttons].find((element) => element?.isConnected);
    (successor ?? area).focus({ preventScroll: true });
  });
  observer.observe(document.body, { childList: true, subtree: true });
  onCleanup(() => observer.disconnect());
}

/** WebKit's Tab key skips scrollable boxes, so without this they could not be scrolled by keyboard. */
export function makeKeyboardScrollable(box: HTMLElement) {
  box.tabIndex = 0;
}

/** If `element` is removed while it holds the focus, its nearest focusable ancestor takes the focus. */
export function returnFocusOnRemoval(element: HTMLElement) {
  onCleanup(() => {
    if (!element.contains(document.activeElement)) return;
    element.parentElement?.closest<HTMLElement>("[tabindex]")?.focus({ preventScroll: true });
  });
}

/** Whether a dialog or a menu has taken over the keyboard. */
export const isModalOpen = () => document.querySelector("dialog:modal, [role=menu]") !== null;
