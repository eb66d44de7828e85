import { Channel, invoke } from "@tauri-apps/api/core";
import type { Command, Event } from "./model";
import { countBatches, createSequence, type Transport } from "./transport";

/** IPC calls can complete out of order, which matters for these. */
const IN_ORDER: ReadonlySet<Command["type"]> = new Set(["view", "page", "highlight", "send"]);
const inOrder = createSequence();

/** The engine in the window's own process. */
export const hosted: Transport = {
  async ask(command) {
    const call = () => invoke<{ value: unknown }>("command", { command });
    return (await (IN_ORDER.has(command.type) ? inOrder(call) : call())).value;
  },
  connect({ onEvents, onLaunch }) {
    const count = countBatches((batches) => invoke("acknowledge", { batches }));
    const channel = new Channel<Event[]>((batch) => {
      count();
      onEvents(batch);
    });
    return invoke("listen", { channel, later: new Channel(onLaunch) });
  },
};
