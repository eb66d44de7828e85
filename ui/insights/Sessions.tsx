import ChevronRight from "lucide-solid/icons/chevron-right";
import { createSignal, Show } from "solid-js";
import { Alert } from "../kit/Alert";
import { Button } from "../kit/Button";
import { Rows } from "../kit/Rows";
import { ago, createClock, MINUTE } from "../kit/time";
import { Part } from "../profile/Part";
import { createWatch } from "../profile/watch";
import type { InsightsApi } from "./api";
import { rate } from "./figures";

const FIRST_PAGE = 10;

export function Sessions(props: {
  api: InsightsApi;
  titleOf: (id: string) => string;
  onSession: (id: string) => void;
}) {
  const now = createClock(MINUTE);
  const [limit, setLimit] = createSignal(FIRST_PAGE);
  // One more than is shown tells whether there are older ones.
  const sessions = createWatch(() => props.api.sessions(limit() + 1), "session_id");
  const loaded = () => sessions.value() ?? [];

  return (
    <Part title="Sessions">
      <Alert message={sessions.failure()} />
      <Rows each={loaded().slice(0, limit())}>
        {(session) => (
          <button type="button" class="line measured-session" onClick={() => props.onSession(session.session_id)}>
            <span class="line-body">
              <span class="clipped">{props.titleOf(session.session_id)}</span>
              <span class="hint">
                {session.agent_name} · {ago(session.last_interaction_at, now())}
              </span>
            </span>
            <span class="hint">{rate(session.total_corrections, session.total_interactions)} corrected</span>
            <ChevronRight />
          </button>
        )}
      </Rows>
      <Show when={loaded().length > limit()}>
        <Button look="quiet" onClick={() => setLimit(3 * limit())}>
          Show older sessions
        </Button>
      </Show>
    </Part>
  );
}
