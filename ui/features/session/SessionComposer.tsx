import Columns3 from "lucide-solid/icons/columns-3";
import Gauge from "lucide-solid/icons/gauge";
import Square from "lucide-solid/icons/square";
import { Show } from "solid-js";
import { ask } from "../../bridge/engine";
import { Button } from "../../kit/Button";
import { isFirstClick } from "../../kit/mouse";
import { createClock, MINUTE } from "../../kit/time";
import { setTrying } from "../../state/dialogs";
import { draftOf, type Message } from "../../state/draft";
import { dispatch } from "../../state/errors";
import { navigate } from "../../state/navigation";
import { useOpenSession } from "../../state/open-session";
import { usualWorktree } from "../../state/worktree";
import { Composer, type Timing } from "../composer/Composer";
import { Queue } from "../composer/Queue";
import { currentQuota, describeQuota } from "../composer/quota";
import { RuleMaker } from "../corrections/RuleMaker";
import { Findings } from "../forks/Findings";
import { TerminalWarning } from "./TerminalWarning";

/** Everything under a session's transcript: warnings, the rule offer, the queue, the composer and Stop. */
export function SessionComposer(props: { onSend: () => void }) {
  const { session, details, branch } = useOpenSession();
  const { id } = session;
  const busy = () => session.activity !== "idle";
  const steers = () =>
    details.report.steerable === true && (session.activity === "working" || session.activity === "asking");
  const now = createClock(MINUTE);
  const quota = () => currentQuota(details.report.usage, now());

  function send(message: Message, timing: Timing) {
    props.onSend();
    if (timing === "steer") return ask({ type: "steer", session: id, ...message });
    return ask({ type: "send", session: id, ...message, now: timing === "now" && busy() });
  }

  function tryDraft() {
    const draft = draftOf(id);
    const message = { kind: "next" as const, session: id, ...draft.peek() };
    setTrying({ message, agent: session.agent, worktree: usualWorktree(session.project.id), onStarted: draft.take });
  }

  return (
    <>
      <TerminalWarning session={session} />
      <Show when={quota() && quota()?.state !== "open"}>
        <p class="session-warning" role="status">
          <Gauge />
          {describeQuota(quota(), now())}
        </p>
      </Show>
      <Show when={details.isTry}>
        <p class="session-warning calm">
          <Columns3 />
          This is one try of a message.
          <Button onClick={() => navigate({ page: "tries", id })}>Compare</Button>
        </p>
      </Show>
      <Show when={!busy() && details.reviews}>{(reviews) => <Findings session={session} reviews={reviews()} />}</Show>
      <RuleMaker session={session} offer={details.offer} />
      <Queue session={id} messages={details.queue} paused={details.queuePaused} steers={steers()} />
      <Composer
        draft={id}
        agent={session.agent}
        dir={session.dir}
        offer={{ session: id, report: details.report }}
        queues={busy()}
        steers={steers()}
        onTry={branch() && !busy() ? tryDraft : undefined}
        onSend={send}
      >
        <Show when={busy()}>
          <Button title="Escape" onClick={(event) => isFirstClick(event) && dispatch({ type: "stop", session: id })}>
            <Square class="stop" />
            {session.activity === "stopping" ? "Force stop" : "Stop"}
          </Button>
        </Show>
      </Composer>
    </>
  );
}
