import { onMount, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Guard, ItemId } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { isFirstClick } from "../../kit/mouse";
import { createWork } from "../../kit/work";
import { focusComposer } from "../../state/draft";
import { useOpenSession } from "../../state/open-session";
import { GuardChips } from "../../widgets/guards/GuardChip";

/** Shows what "Always allow, for every agent" would allow, and makes the rule once the user confirms. */
export function Allowance(props: { request: ItemId; guards: Guard[]; onCancel: () => void }) {
  const { session } = useOpenSession();
  const work = createWork();
  const allow = () =>
    work.run(() => ask({ type: "alwaysAllow", item: props.request, guards: props.guards }).then(focusComposer));
  let group!: HTMLFieldSetElement;
  onMount(() => group.focus());

  function cancelOnEscape(event: KeyboardEvent) {
    if (event.key !== "Escape") return;
    // Otherwise the key would stop the turn.
    event.preventDefault();
    props.onCancel();
  }

  return (
    <fieldset ref={group} class="allowance stack" aria-label="Always allow" tabIndex={-1} on:keydown={cancelOnEscape}>
      <p>From now on, no agent in {session.project.name} has to ask for this:</p>
      <GuardChips guards={props.guards} />
      <Alert message={work.failure()} />
      <div class="actions">
        <span class="hint">
          <Show when={props.guards.some(({ kind }) => kind === "command")}>
            Any further arguments are allowed too.{" "}
          </Show>
          You can take it back under Rules.
        </span>
        <Button onClick={() => props.onCancel()}>Cancel</Button>
        <Button look="primary" aria-disabled={work.busy()} onClick={(event) => isFirstClick(event) && allow()}>
          Allow from now on
        </Button>
      </div>
    </fieldset>
  );
}
