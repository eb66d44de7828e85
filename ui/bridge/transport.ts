import type { Command, Event, Launch } from "./model";

export type Status =
  { state: "connecting" } | { state: "connected"; machine: string } | { state: "lost" | "signed_out"; why: string };

export type Listeners = {
  onEvents: (batch: Event[]) => void;
  /** Gets the arguments of each later `frond`. */
  onLaunch: (launch: Launch) => void;
  onStatus: (status: Status) => void;
};

/** A way to the engine. */
export type Transport = {
  /** Rejects with a `Failure`. */
  ask: (command: Command) => Promise<unknown>;
  /** Starts the flow of events, and gives what the command line asked for. */
  connect: (listeners: Listeners) => Promise<Launch>;
};

/** The engine sends at most twice as many batches ahead. */
const ACKNOWLEDGE_EVERY = 4;

/** Gives a function to call after each batch of events. */
export function countBatches(acknowledge: (batches: number) => unknown): () => void {
  let count = 0;
  return () => void (++count % ACKNOWLEDGE_EVERY === 0 && acknowledge(ACKNOWLEDGE_EVERY));
}

/** Lets each call wait for the one before it. */
export function createSequence() {
  let previous: Promise<unknown> = Promise.resolve();
  return <Value>(call: () => Promise<Value>): Promise<Value> => {
    const result = previous.then(call, call);
    previous = result;
    return result;
  };
}
