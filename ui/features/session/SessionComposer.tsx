import Square from "lucide-solid/icons/square";
import { Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Session, SessionDetails } from "../../bridge/model";
import { Button } from "../../kit/Button";
import { isFirstClick } from "../../kit/mouse";
import type { Message } from "../../state/draft";
import { dispatch } from "../../state/errors";
import { Composer } from "../composer/Composer";
import { Queue } from "../composer/Queue";
import { RuleMaker } from "../corrections/RuleMaker";
import { TerminalWarning } from "./TerminalWarning";

/** Everything under a session's transcript: the rule offer, the queue, the composer and Stop. */
export function SessionComposer(props: { session: Session; details: SessionDetails; onSend: () => void }) {
  const session = props.session.id;
  const busy = () => props.session.activity !== "idle";

  function send(message: Message, now: boolean) {
    props.onSend();
    return ask({ type: "send", session, ...message, now: now && busy() });
  }

  return (
    <>
      <TerminalWarning session={props.session} />
      <RuleMaker session={props.session} offer={props.details.offer} />
      <Queue session={session} messages={props.details.queue} paused={props.details.queuePaused} />
      <Composer
        draft={session}
        agent={props.session.agent}
        dir={props.session.dir}
        offer={{ session, report: props.details.report }}
        queues={busy()}
        onSend={send}
      >
        <Show when={busy()}>
          <Button title="Escape" onClick={(event) => isFirstClick(event) && dispatch({ type: "stop", session })}>
            <Square class="stop" />
            {props.session.activity === "stopping" ? "Force stop" : "Stop"}
          </Button>
        </Show>
      </Composer>
    </>
  );
}
