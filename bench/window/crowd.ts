/** Eight sessions that stream at 4,000 characters a second each, while the user types in one. */

import { setTimeout as sleep } from "node:timers/promises";
import { reply } from "../replies";
import type { Row } from "../report";
import { duration, paced, startSession, TWO_FRAMES } from "./chat";
import { frond, inWindow, type Window } from "./open";
import { whileTyping } from "./typing";

const SESSIONS = 8;
const SECONDS = 45;

/** Runs `work` while the sessions stream. They must still do so when it ends. */
export async function inCrowd<Value>(scratch: string, seconds: number, work: (window: Window) => Promise<Value>) {
  const text = reply("mixed", 4_000);
  const round = [paced(text), { tool: { title: "Read valve.ts", kind: "read", path: "valve.ts", output: text } }];
  const steps = Array.from({ length: ((seconds + 120) * 1000) / duration(text) }, () => round).flat();
  return inWindow(await frond(scratch, [{ steps }]), async (window) => {
    for (let session = 1; session <= SESSIONS; session++) await startSession(window, `Go, ${session}.`);
    const result = await work(window);
    const working = await window.run(() => document.querySelectorAll(".session-row [data-activity=working]").length);
    if (working !== SESSIONS) throw new Error(`Only ${working} sessions streamed to the end.`);
    return result;
  });
}

export async function* crowd(scratch: string): AsyncIterable<Row> {
  const { keyToPaint, stall } = await inCrowd(scratch, SECONDS, (window) =>
    whileTyping(window, () => sleep(SECONDS * 1000)),
  );
  yield { work: "Eight sessions: key to paint, p95", unit: "ms", frond: keyToPaint, goal: { atMost: TWO_FRAMES } };
  yield { work: "Eight sessions: longest stall", unit: "ms", frond: stall, goal: { atMost: 100 } };
}
