/** What processes cost, from Linux's /proc. */

import { readdirSync, readFileSync } from "node:fs";

const MILLISECONDS_A_TICK = 10;

/** A process or thread that has just ended reads as empty. */
function proc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch (failure) {
    if (["ENOENT", "ESRCH"].includes((failure as NodeJS.ErrnoException).code ?? "")) return "";
    throw failure;
  }
}

/** A process and its descendants, without the branches whose command line `skip` matches. */
export function tree(pid: number, skip?: RegExp): number[] {
  const command = proc(`${pid}/cmdline`);
  if (!command || skip?.test(command)) return [];
  const children = readdirSync(`/proc/${pid}/task`).flatMap(
    (thread) => proc(`${pid}/task/${thread}/children`).match(/\d+/g) ?? [],
  );
  return [pid, ...children.flatMap((child) => tree(Number(child), skip))];
}

const sum = (figures: number[]): number => figures.reduce((total, figure) => total + figure, 0);

/** User and system time so far, in milliseconds. */
export function cpu(pids: number[]): number {
  const ticks = (pid: number) => proc(`${pid}/stat`).split(") ").at(-1)?.split(" ").slice(11, 13).map(Number) ?? [];
  return sum(pids.flatMap(ticks)) * MILLISECONDS_A_TICK;
}

/** Memory in MiB, with each shared page divided among the processes that share it. */
export function pss(pids: number[]): number {
  return sum(pids.map((pid) => Number(/^Pss:\s+(\d+)/m.exec(proc(`${pid}/smaps_rollup`))?.[1] ?? 0))) / 1024;
}
