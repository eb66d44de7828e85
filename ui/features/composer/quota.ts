import type { Quota, Usage } from "../../bridge/model";
import { daysAgo } from "../../kit/time";

/** What the agent last reported, unless the limit has been reset since. */
export const currentQuota = (usage: Usage | null, now: number) =>
  usage?.quota?.resetsAt && Date.parse(usage.quota.resetsAt) <= now ? undefined : usage?.quota;

/** 100% would say that the limit is reached. */
export const percentOf = (used: number) => Math.min(Math.round(100 * used), used < 1 ? 99 : 100);

export function describeQuota(quota: Quota | undefined, now: number): string | undefined {
  if (!quota) return undefined;
  const { name, used, resetsAt, state } = quota;
  const share = used === null ? { open: "You are within", near: "You are close to" } : undefined;
  const lead =
    state === "reached" ? "You have reached" : (share?.[state] ?? `You have used ${percentOf(used ?? 0)}% of`);
  if (!resetsAt) return `${lead} your ${name}.`;
  const day =
    daysAgo(resetsAt, now) === 0 ? undefined : ({ weekday: "short", month: "short", day: "numeric" } as const);
  const time = new Date(resetsAt).toLocaleString("en", { ...day, hour: "numeric", minute: "2-digit" });
  return `${lead} your ${name}. It resets ${day ? "on" : "at"} ${time}.`;
}
