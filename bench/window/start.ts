/** Starting and resting, beside a bare Tauri window that shows one text area. */

import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Row } from "../report";
import { bare, environment, frond, inWindow, type Subject } from "./open";

const BARE = "a bare window";
const STARTS = 9;
const SESSIONS = 3_000;
const SETTLING = 5_000;
const RESTING = 30_000;

const startTime = (subject: Subject) => inWindow(subject, async (window) => window.startedIn);

const idle = (subject: Subject) =>
  inWindow(subject, async (window) => {
    await sleep(SETTLING);
    const before = window.cpu();
    await sleep(RESTING);
    return { cpu: (100 * (window.cpu() - before)) / RESTING, pss: window.pss() };
  });

/** Frond with short sessions that it has imported from Claude. */
export async function withSessions(scratch: string): Promise<Subject> {
  const subject = await frond(scratch);
  const folder = join(subject.project, "../sessions");
  mkdirSync(folder);
  for (let index = 0; index < SESSIONS; index++) {
    const sessionId = randomUUID();
    const timestamp = new Date(Date.now() - (index + 1) * 3_600_000).toISOString();
    const message = { role: "user", content: `Look at valve ${index} of the scheduler` };
    const record = {
      type: "user",
      uuid: randomUUID(),
      parentUuid: null,
      sessionId,
      cwd: subject.project,
      timestamp,
      message,
    };
    writeFileSync(join(folder, `${sessionId}.jsonl`), `${JSON.stringify(record)}\n`);
  }
  const options = { env: environment(subject.home), encoding: "utf8" } as const;
  const { imported } = JSON.parse(execFileSync(subject.binary, ["import", folder, "--json"], options));
  if (imported !== SESSIONS) throw new Error(`Frond imported ${imported} of ${SESSIONS} sessions.`);
  return subject;
}

export async function* start(scratch: string): AsyncIterable<Row> {
  const subjects = [
    await bare(scratch, join(import.meta.dirname, "bare")),
    await frond(scratch),
    await withSessions(scratch),
  ] as const;
  // This also makes each side's data folder, so that no timed start is a first one.
  const [theirs, ours] = [await idle(subjects[0]), await idle(subjects[1]), await startTime(subjects[2])];
  const times: [number[], number[], number[]] = [[], [], []];
  for (let round = 0; round < STARTS; round++) {
    for (const side of [0, 1, 2] as const) times[side].push(await startTime(subjects[side]));
  }
  const row = { unit: "ms", beside: { name: BARE, figure: times[0] }, goal: { atMost: 1.2 } };
  yield { ...row, work: "Start to a usable composer", frond: times[1] };
  yield { ...row, work: "… with 3,000 sessions", frond: times[2] };
  const beside = (figure: number) => ({ name: BARE, figure });
  yield { work: "Idle memory", unit: "MiB", frond: ours.pss, beside: beside(theirs.pss), goal: { atMost: 1.3 } };
  yield { work: "Idle CPU", unit: "%", frond: ours.cpu, beside: beside(theirs.cpu), goal: { atMost: 1 } };
}
