import { createEffect, type JSX, on, onCleanup, onMount, splitProps } from "solid-js";

type Props = Omit<JSX.TextareaHTMLAttributes<HTMLTextAreaElement>, "value" | "ref"> & {
  value: string;
  onValue: (value: string) => void;
  /** Takes the focus when it appears. */
  focused?: boolean;
  ref?: (area: HTMLTextAreaElement) => void;
};

/** A text area as tall as its text, up to the `max-height` that its style gives it. */
export function TextArea(props: Props) {
  const [own, rest] = splitProps(props, ["value", "onValue", "focused", "ref"]);
  let area!: HTMLTextAreaElement;

  function fit() {
    // A temporary margin keeps the total height, so that measuring does not scroll the neighbours.
    area.style.marginBottom = `${area.offsetHeight}px`;
    area.style.height = "0";
    area.style.height = `${area.scrollHeight + area.offsetHeight - area.clientHeight}px`;
    area.style.marginBottom = "";
  }

  createEffect(
    on(
      () => own.value,
      (value, before) => {
        // Writing the same text back would break an input method's composition.
        if (area.value !== value) area.value = value;
        // Fitting lays the page out three times, and most keys only add to a line that has room.
        const stillFits = before && value.startsWith(before) && area.scrollHeight <= area.clientHeight;
        if (!stillFits) fit();
      },
    ),
  );

  onMount(() => {
    own.ref?.(area);
    if (own.focused) area.focus();
    // A dialog that opens puts the cursor at the start.
    if (rest.autofocus) queueMicrotask(() => area.setSelectionRange(area.value.length, area.value.length));
    let width = area.offsetWidth;
    const observer = new ResizeObserver(() => {
      if (width !== area.offsetWidth) fit();
      width = area.offsetWidth;
    });
    observer.observe(area);
    onCleanup(() => observer.disconnect());
  });

  return <textarea ref={area} rows={1} onInput={() => own.onValue(area.value)} {...rest} />;
}
