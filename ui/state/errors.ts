import { createSignal } from "solid-js";
import { ask } from "../bridge/engine";
import type { Command } from "../bridge/model";
import { messageOf } from "../kit/failure";

const [troubles, setTroubles] = createSignal<string[]>([]);

/** Failures that have no place of their own on screen. Each stays until the user dismisses it. */
export { troubles };

export function report(failure: unknown): undefined {
  const message = messageOf(failure);
  setTroubles((shown) => (shown.includes(message) ? shown : [...shown, message]));
}

export function dismiss(message: string) {
  setTroubles((shown) => shown.filter((other) => other !== message));
}

/** Sends a command whose outcome arrives as events, and reports its failure. */
export async function tell(command: Command): Promise<void> {
  await ask(command).catch(report);
}
