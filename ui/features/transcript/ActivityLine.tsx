import { Show } from "solid-js";
import { ask } from "../../bridge/engine";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { createClock, elapsed, SECOND } from "../../kit/time";
import { createWork } from "../../kit/work";
import { useOpenSession } from "../../state/open-session";
import { ActivityText } from "../../widgets/ActivityText";

/** What a busy agent is doing, and for how long it has said nothing. */
export function ActivityLine() {
  const { session } = useOpenSession();
  const now = createClock(SECOND);
  const work = createWork();
  return (
    <div class="activity-line">
      <p class="activity" role="status" data-activity={session.activity}>
        <span>
          {session.agent} is <ActivityText session={session} />
        </span>
      </p>
      <Show when={session.silentSince}>
        {(since) => (
          <>
            <span class="silence" aria-live="off">
              Silent for {elapsed(since(), now())}
            </span>
            <Button
              title="Ends the agent's process and starts it again. Your message is kept."
              aria-disabled={work.busy()}
              onClick={() => work.run(() => ask({ type: "retry", session: session.id }))}
            >
              Restart
            </Button>
          </>
        )}
      </Show>
      <Alert message={work.failure()} />
    </div>
  );
}
