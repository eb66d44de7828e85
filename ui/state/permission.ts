import type { PermissionOption, ToolCall } from "../bridge/model";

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

const planInInput = (call: ToolCall) => textInInput(call, "plan");

/** What the agent says that its command is for. */
export const descriptionOf = (call: ToolCall) => textInInput(call, "description");

function textInInput(call: ToolCall, field: string): string | undefined {
  try {
    const value: unknown = JSON.parse(call.input ?? "null")?.[field];
    return typeof value === "string" ? value : undefined;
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

/** A digit means the same on every request, whatever its agent offers and in whatever order. */
export const DIGITS = { allow_once: 1, allow_always: 2, reject_once: 3, explain: 4, reject_always: 5 } as const;

export const canDeny = (call: ToolCall) =>
  call.permission?.options.some(({ kind }) => kind.startsWith("reject")) ?? false;

/** In the order of their digits. Of several options of one kind, only the first has the digit. */
export function optionsOf(call: ToolCall): (PermissionOption & { digit?: number })[] {
  const options = (call.permission?.options ?? []).toSorted((a, b) => DIGITS[a.kind] - DIGITS[b.kind]);
  return options.map((option, at) =>
    options[at - 1]?.kind === option.kind ? option : { ...option, digit: DIGITS[option.kind] },
  );
}
