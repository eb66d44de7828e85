import { createEffect, type JSX, onMount, splitProps } from "solid-js";

type Props = Omit<JSX.InputHTMLAttributes<HTMLInputElement>, "value" | "ref"> & {
  value: string;
  onValue: (value: string) => void;
  /** Takes the focus when it appears, unless the user is in another field. */
  focused?: boolean;
};

export function TextField(props: Props) {
  const [own, rest] = splitProps(props, ["value", "onValue", "focused"]);
  let field!: HTMLInputElement;
  createEffect(() => {
    // Writing the same text back would break an input method's composition.
    if (field.value !== own.value) field.value = own.value;
  });
  onMount(() => own.focused && !(document.activeElement instanceof HTMLInputElement) && field.focus());
  return <input ref={field} type="text" onInput={() => own.onValue(field.value)} {...rest} />;
}
