import { type ComponentProps, Show, splitProps } from "solid-js";
import type { ItemId } from "../bridge/model";
import { Button } from "../kit/Button";
import { hasTouchScreen, shortcutLabel } from "../kit/keys";
import { useOpenSession } from "../state/open-session";
import { firstRequest } from "../state/requests";

/** A button of a permission request or a question. It shows its shortcut while the shortcuts answer that request. */
export function Choice(props: ComponentProps<typeof Button> & { request: ItemId; digit: number | undefined }) {
  const { items } = useOpenSession();
  const [own, rest] = splitProps(props, ["request", "digit", "children"]);
  const shortcut = () =>
    own.digit && !hasTouchScreen() && firstRequest(items)?.id === own.request
      ? shortcutLabel(String(own.digit))
      : undefined;
  return (
    <Button title={shortcut()} data-digit={shortcut() && own.digit} {...rest}>
      {own.children}
      <Show when={shortcut()}>
        <span class="keys" aria-hidden="true">
          {shortcut()}
        </span>
      </Show>
    </Button>
  );
}
