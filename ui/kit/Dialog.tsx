import { createUniqueId, type JSX, onCleanup, onMount } from "solid-js";

/** A modal question. It is open for as long as it is mounted, and its children are its buttons. */
export function Dialog(props: {
  title: string;
  text: string;
  /** Shown between the text and the buttons. */
  detail?: JSX.Element;
  onDismiss: () => void;
  children: JSX.Element;
}) {
  const title = createUniqueId();
  let dialog!: HTMLDialogElement;
  const opener = document.activeElement;
  onMount(() => dialog.showModal());
  // The browser returns the focus from a dialog that is closed, but not from one that is removed.
  onCleanup(() =>
    queueMicrotask(() => {
      if (document.activeElement === document.body && opener instanceof HTMLElement)
        opener.focus({ preventScroll: true });
    }),
  );
  return (
    <dialog ref={dialog} aria-labelledby={title} onClose={() => props.onDismiss()}>
      <h2 id={title}>{props.title}</h2>
      <p dir="auto">{props.text}</p>
      {props.detail}
      <div class="actions">{props.children}</div>
    </dialog>
  );
}
