import type { PermissionKind, PermissionOption, ToolCall } from "../bridge/model";

export const awaitsPermission = (call: ToolCall) => call.permission?.answer.state === "waiting";

/** The guard that stopped the call, or whose own command it is. Such a call has a row to itself. */
export const interventionIn = ({ guard }: ToolCall) =>
  guard && guard.state !== "asked" && guard.state !== "allowed" ? guard : undefined;

/** The plan that an agent offers in its own plan mode, if the call asks to leave that mode with one. */
export function planOf(call: ToolCall): string | undefined {
  if (call.toolKind !== "switch_mode" || !call.permission) return undefined;
  const content = call.content.flatMap((part) => (part.kind === "text" ? part.text : [])).join("\n\n");
  // Once the request is answered, an agent may put the call's result in place of its content.
  const texts = awaitsPermission(call) ? [content, planInInput(call)] : [planInInput(call), content];
  return texts.find((text) => text?.trim());
}

function planInInput(call: ToolCall): string | undefined {
  try {
    const input: unknown = JSON.parse(call.input ?? "null");
    return input instanceof Object && "plan" in input && typeof input.plan === "string" ? input.plan : undefined;
  } catch {
    // A very long input comes without its middle, and is then no longer JSON.
    return undefined;
  }
}

/** The option that the user chose. */
export function answerOf({ permission }: ToolCall): PermissionOption | undefined {
  const answer = permission?.answer;
  return permission?.options.find((option) => answer?.state === "chosen" && option.id === answer.option);
}

const RANKS: PermissionKind[] = ["allow_once", "allow_always", "reject_once", "reject_always"];

/** The shortcut digit of "Deny and say why", after the agent's own options. Undefined if no option rejects. */
export function denialDigit(call: ToolCall): number | undefined {
  const options = call.permission?.options ?? [];
  return options.some(({ kind }) => kind.startsWith("reject")) ? options.length + 1 : undefined;
}

/** Agents list their options in any order. Sorting makes the first shortcut "allow once" with every agent. */
export const rankedOptions = (call: ToolCall) =>
  (call.permission?.options ?? []).toSorted((a, b) => RANKS.indexOf(a.kind) - RANKS.indexOf(b.kind));
