import { For, Show } from "solid-js";
import { tell } from "../app/trouble";
import type { Queued, SessionId } from "../bridge/model";
import { Button } from "../kit/Button";

/** The messages that wait for their turn. */
export function Queue(props: { session: SessionId; messages: Queued[]; paused: boolean }) {
  return (
    <Show when={props.messages.length > 0}>
      <section class="queue" aria-label="Queue">
        <header>
          <h2 class="label">{props.paused ? "Queue paused" : "Queued"}</h2>
          <Show when={props.paused}>
            <Button onClick={() => tell({ type: "resumeQueue", session: props.session })}>Resume</Button>
          </Show>
        </header>
        <ul>
          <For each={props.messages}>
            {(message) => (
              <li>
                <span class="clipped" title={message.prompt.text}>
                  {message.prompt.label ?? message.prompt.text}
                </span>
                <Button look="quiet" onClick={() => tell({ type: "removeQueued", item: message.id })}>
                  Remove
                </Button>
              </li>
            )}
          </For>
        </ul>
      </section>
    </Show>
  );
}
