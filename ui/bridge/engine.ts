import { createSignal } from "solid-js";
import { createConnection } from "./connection";
import { hosted } from "./hosted";
import type { Command, ErrorCode, Event, Launch, Reply } from "./model";
import { openPipe } from "./pipe";
import { attached, isBrowser, isHosted } from "./place";
import type { Status, Transport } from "./transport";
import { openWebSocket } from "./websocket";

/** The type of a command's result: the value of the reply with the same name, if there is one. */
type Answer<Name> = Name extends Reply["type"] ? Extract<Reply, { type: Name; value: unknown }>["value"] : undefined;

let connection: Transport | undefined;

function transport(): Transport {
  if (isHosted()) return hosted;
  connection ??= createConnection(isBrowser() ? openWebSocket : openPipe, {
    launch: attached()?.launch ?? { dir: null, agent: null },
    window: attached()?.remote === null,
    // Only a browser can get here, because the shell refuses an engine of another version.
    onUpgrade: () => location.reload(),
  });
  return connection;
}

/** Rejects with a `Failure`. */
export const ask = <Asked extends Command>(command: Asked) =>
  transport().ask(command) as Promise<Answer<Asked["type"]>>;

const listeners = new Set<(batch: Event[]) => void>();

/** Hands every batch of events to `listener`, until the returned function is called. */
export function subscribe(listener: (batch: Event[]) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

const [status, setStatus] = createSignal<Status>({ state: "connecting" });
const [reconnections, setReconnections] = createSignal(0);

/**
 * `reconnections` counts the times that a lost connection came back. Each has a new feed, which views no session, and
 * anything may have changed meanwhile.
 */
export { reconnections, status };

/** Starts the flow of events. Call it once. `onLaunch` gets the arguments of each later `frond`. */
export function connect(onLaunch: (launch: Launch) => void): Promise<Launch> {
  let wasConnected = false;
  return transport().connect({
    onLaunch,
    onEvents(batch) {
      for (const listener of [...listeners]) listener(batch);
    },
    onStatus(now) {
      setStatus(now);
      if (now.state !== "connected") return;
      if (wasConnected) setReconnections((count) => count + 1);
      wasConnected = true;
    },
  });
}

/** Whether `ask` was rejected with this code. */
export function hasCode(failure: unknown, code: ErrorCode): boolean {
  return failure instanceof Object && "code" in failure && failure.code === code;
}
