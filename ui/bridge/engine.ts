import { Channel, invoke } from "@tauri-apps/api/core";
import type { Command, ErrorCode, Event, Launch, Reply } from "./model";

/** The type of a command's result: the value of the reply with the same name, if there is one. */
type Answer<Name> = Name extends Reply["type"] ? Extract<Reply, { type: Name; value: unknown }>["value"] : undefined;

/** IPC calls can complete out of order. Order matters for these commands, so each waits for the previous one. */
const IN_ORDER: ReadonlySet<Command["type"]> = new Set(["view", "page", "highlight", "send"]);
let previous: Promise<unknown> = Promise.resolve();

/** Rejects with a `Failure`. */
export async function ask<Asked extends Command>(command: Asked): Promise<Answer<Asked["type"]>> {
  const call = () => invoke<{ value: Answer<Asked["type"]> }>("command", { command });
  if (!IN_ORDER.has(command.type)) return (await call()).value;
  const reply = previous.then(call, call);
  previous = reply;
  return (await reply).value;
}

const listeners = new Set<(batch: Event[]) => void>();

/** Hands every batch of events to `listener`, until the returned function is called. */
export function subscribe(listener: (batch: Event[]) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Starts the flow of events. Call it once. `onLaunch` gets the arguments of each later `frond`. */
export function connect(onLaunch: (launch: Launch) => void): Promise<Launch> {
  const channel = new Channel<Event[]>((batch) => {
    for (const listener of [...listeners]) listener(batch);
  });
  return invoke("listen", { channel, later: new Channel(onLaunch) });
}

/** Whether `ask` was rejected with this code. */
export function hasCode(failure: unknown, code: ErrorCode): boolean {
  return failure instanceof Object && "code" in failure && failure.code === code;
}
