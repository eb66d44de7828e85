import type { AgentEnforcement, Guard, RuleRecord } from "../../bridge/model";
import { pluralize } from "../../kit/format";
import { canStop, isEnforced } from "../../widgets/guards/guards";

/** What a rule's guards have done, in a few words. */
export function tallyOf(guards: Guard[], counts?: RuleRecord): string {
  const done = [
    counts?.stops && `Stopped ${pluralize(counts.stops, "time")}`,
    counts?.breaches && pluralize(counts.breaches, "breach", "breaches"),
  ];
  return done.filter(Boolean).join(" · ") || (guards.some(canStop) ? "No stops yet" : "No breaches yet");
}

/** When these guards catch an agent. Without `agent`, it is the tour's, or one that has been removed. */
export function timingOf(guards: Guard[], agent?: AgentEnforcement): string {
  if (!guards.some(isEnforced)) return "Not guarded now";
  if (!agent) return "—";
  if (!guards.some(canStop)) return "Caught after the turn";
  return agent.stopsBefore ? "Stopped before it runs" : "Stopped if it asks, otherwise caught after";
}

/** What is found only after the turn, even for an agent whose calls are stopped. */
export function exceptionsOf(guards: Guard[]): string[] {
  if (!guards.some(canStop)) return [];
  const has = (...kinds: Guard["kind"][]) => guards.some((guard) => isEnforced(guard) && kinds.includes(guard.kind));
  return [
    has("command") && "Commands inside a script file are not seen.",
    has("path", "code") && "What a script writes is caught after the turn.",
    has("run") && "A command that must pass is run after the turn.",
  ].filter((sentence) => sentence !== false);
}
