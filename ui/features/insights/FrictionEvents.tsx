import { Show } from "solid-js";
import type { FrictionEvent } from "../../bridge/jfyi";
import { Button } from "../../kit/Button";
import { Rows } from "../../kit/Rows";
import { ago, createClock, MINUTE } from "../../kit/time";

export function FrictionEvents(props: { events: FrictionEvent[]; onSession?: (id: string) => void }) {
  const now = createClock(MINUTE);
  return (
    <Show when={props.events.length > 0} fallback={<p class="no-data">No corrections were recorded</p>}>
      <Rows each={props.events}>
        {(event) => (
          <article class="line" aria-label={event.description}>
            <div class="line-body">
              <p class="line-text">{event.description}</p>
              <p class="hint">
                {event.agent_name} · {ago(event.created_at, now())}
              </p>
            </div>
            <Show when={props.onSession && event.session_id}>
              {(id) => (
                <Button look="quiet" onClick={() => props.onSession?.(id())}>
                  See session
                </Button>
              )}
            </Show>
          </article>
        )}
      </Rows>
    </Show>
  );
}
