import type { JSX } from "solid-js";

/** An on/off switch. */
export function Toggle(props: JSX.ButtonHTMLAttributes<HTMLButtonElement> & { "aria-checked": boolean | undefined }) {
  return <button type="button" class="switch" role="switch" {...props} aria-checked={props["aria-checked"]} />;
}
