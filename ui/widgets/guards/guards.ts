import type { Guard } from "../../bridge/model";

const VERBS = {
  command: { deny: "Never run", ask: "Ask before running", allow: "Always allow" },
  path: { deny: "Never change", ask: "Ask before changing", allow: "Always allow changing" },
  code: { deny: "Never add", ask: "Ask before adding", allow: "Always allow adding" },
};

/** The pattern, or the command that must pass. */
export const subjectOf = (guard: Guard) => (guard.kind === "run" ? guard.command : guard.pattern);

/** A guard as a sentence, in which words and the user's own text take turns. */
export function phrasesOf(guard: Guard): string[] {
  const verb = guard.kind === "run" ? "Must pass" : VERBS[guard.kind][guard.effect];
  const files = "files" in guard && guard.files ? [guard.kind === "run" ? "after changes to" : "in", guard.files] : [];
  return [verb, subjectOf(guard), ...files];
}

export const describe = (guard: Guard) => phrasesOf(guard).join(" ");

/** Without the rows that were left blank in the editor. */
export const filled = (guards: Guard[]) => guards.filter((guard) => subjectOf(guard).trim() !== "");

/** Whether an agent can break it. */
export const isEnforced = (guard: Guard) => !guard.pending && guard.effect !== "allow";

/** Whether it applies to a call, and not only to a finished turn. */
export const canStop = (guard: Guard) => isEnforced(guard) && guard.kind !== "run";

export const accepted = (guard: Guard): Guard => ({ ...guard, pending: undefined });
