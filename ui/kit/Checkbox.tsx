import type { JSX } from "solid-js";

/** A checkbox whose children are its label. */
export function Checkbox(props: {
  class?: string;
  checked: boolean;
  disabled?: boolean;
  onValue: (checked: boolean) => void;
  children: JSX.Element;
}) {
  return (
    <label class={props.class}>
      <input
        type="checkbox"
        checked={props.checked}
        disabled={props.disabled}
        onChange={(event) => props.onValue(event.currentTarget.checked)}
      />
      {props.children}
    </label>
  );
}
