import CircleExclamationPoint from "lucide-solid/icons/circle-exclamation-point";
import { Show } from "solid-js";

/** A failure, shown where it happened. Renders nothing without a message. */
export function Alert(props: { message: string | null | undefined }) {
  return (
    <Show when={props.message}>
      <p class="alert" role="alert">
        <CircleExclamationPoint />
        <span>{props.message}</span>
      </p>
    </Show>
  );
}
