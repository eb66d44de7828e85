import { createSignal, onCleanup } from "solid-js";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

export function createClock(period: number) {
  const [now, setNow] = createSignal(Date.now());
  const timer = setInterval(() => setNow(Date.now()), period);
  onCleanup(() => clearInterval(timer));
  return now;
}

export const formatSeconds = (seconds: number) =>
  seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;

export const elapsed = (since: string, now: number) =>
  formatSeconds(Math.max(0, Math.floor((now - Date.parse(since)) / SECOND)));

export function ago(time: string, now: number): string {
  const span = now - Date.parse(time);
  if (span < MINUTE) return "now";
  if (span < HOUR) return `${Math.floor(span / MINUTE)} min ago`;
  if (span < DAY) return `${Math.floor(span / HOUR)} h ago`;
  const year = new Date(time).getFullYear() === new Date(now).getFullYear() ? undefined : "numeric";
  return new Date(time).toLocaleDateString("en", { day: "numeric", month: "short", year });
}

/** Counts calendar days, which are not all 24 hours long. */
export function daysAgo(time: string, now: number): number {
  return Math.round((new Date(now).setHours(0, 0, 0, 0) - new Date(time).setHours(0, 0, 0, 0)) / DAY);
}

export const formatDate = (time: string) => new Date(time).toLocaleDateString("en", { dateStyle: "medium" });

export const formatDateTime = (time: string) =>
  new Date(time).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
