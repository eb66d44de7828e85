import { createSignal } from "solid-js";
import { ask } from "../bridge/engine";
import type { Command } from "../bridge/model";
import { messageOf } from "../kit/failure";

const [errors, setErrors] = createSignal<string[]>([]);

/** Errors that no view shows itself. Each appears as a toast until the user dismisses it. */
export { errors };

export function showError(failure: unknown): undefined {
  const message = messageOf(failure);
  setErrors((shown) => (shown.includes(message) ? shown : [...shown, message]));
}

export function dismissError(message: string) {
  setErrors((shown) => shown.filter((other) => other !== message));
}

/** Sends a command whose result arrives as events, and shows a toast if it fails. */
export async function dispatch(command: Command): Promise<void> {
  await ask(command).catch(showError);
}
