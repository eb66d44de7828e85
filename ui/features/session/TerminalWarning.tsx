import SquareTerminal from "lucide-solid/icons/square-terminal";
import { createEffect, onCleanup, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Session } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { onWindowFocus } from "../../kit/listen";
import { SECOND } from "../../kit/time";
import { createQuery } from "../../state/query";

/** Nothing announces that a terminal has closed, so the warning is checked again while it shows. */
const RECHECK = 10 * SECOND;

export function TerminalWarning(props: { session: Session }) {
  const { id, agent } = props.session;
  const terminal = createQuery({
    topics: [],
    params: () => props.session.activity === "idle" && props.session.updatedAt,
    load: async (isIdle) => (isIdle ? ask({ type: "terminalSession", session: id }) : null),
  });
  onWindowFocus(terminal.refresh);
  createEffect(() => {
    if (!terminal.value()?.seemsRunning) return;
    const timer = setInterval(terminal.refresh, RECHECK);
    onCleanup(() => clearInterval(timer));
  });

  return (
    <>
      <Show when={terminal.value()?.seemsRunning}>
        <p class="session-warning" role="status">
          <SquareTerminal />
          This session still seems to run in a terminal. Quit {agent} there before you go on here, or each will miss the
          other's turns.
        </p>
      </Show>
      <Alert message={terminal.failure()} />
    </>
  );
}
