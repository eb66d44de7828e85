/** Starting and resting, beside a bare Tauri window that shows one text area. */

import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { median, type Row } from "../report";
import { bare, frond, inWindow, type Subject } from "./open";

const BARE = "a bare window";
const STARTS = 5;
const SETTLING = 3_000;
const RESTING = 10_000;

const startTime = (subject: Subject) => inWindow(subject, async (window) => window.startedIn);

const idle = (subject: Subject) =>
  inWindow(subject, async (window) => {
    await sleep(SETTLING);
    const before = window.cpu();
    await sleep(RESTING);
    return { cpu: (100 * (window.cpu() - before)) / RESTING, pss: window.pss() };
  });

export async function* start(scratch: string): AsyncIterable<Row> {
  const subjects = { ours: await frond(scratch), theirs: await bare(scratch, join(import.meta.dirname, "bare")) };
  // This also makes each side's data folder, so that no timed start is a first one.
  const [ours, theirs] = [await idle(subjects.ours), await idle(subjects.theirs)];
  const times = { ours: [] as number[], theirs: [] as number[] };
  for (let round = 0; round < STARTS; round++) {
    times.ours.push(await startTime(subjects.ours));
    times.theirs.push(await startTime(subjects.theirs));
  }
  const goal = { atMost: 1.3 };
  yield {
    work: "Start to a usable composer",
    unit: "ms",
    frond: median(times.ours),
    beside: { name: BARE, figure: median(times.theirs) },
    goal,
  };
  yield { work: "Idle memory", unit: "MiB", frond: ours.pss, beside: { name: BARE, figure: theirs.pss }, goal };
  yield { work: "Idle CPU", unit: "%", frond: ours.cpu, goal: { atMost: 0.5 } };
  yield { work: "Idle CPU", unit: "%", frond: ours.cpu, beside: { name: BARE, figure: theirs.cpu } };
}
