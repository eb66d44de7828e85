/** Eight sessions that stream at 4,000 characters a second each, while the user types in one. */

import { setTimeout as sleep } from "node:timers/promises";
import { reply } from "../replies";
import { median, type Row } from "../report";
import { duration, paced, startSession, TWO_FRAMES } from "./chat";
import { frond, inWindow } from "./open";
import { whileTyping } from "./typing";

const SESSIONS = 8;
const SECONDS = 90;

export async function* crowd(scratch: string): AsyncIterable<Row> {
  const text = reply("mixed", 4_000);
  const round = [paced(text), { tool: { title: "Read valve.ts", kind: "read", path: "valve.ts", output: text } }];
  const steps = Array.from({ length: (2 * SECONDS * 1000) / duration(text) }, () => round).flat();
  const memory: number[] = [];
  const { keyToPaint, stall } = await inWindow(await frond(scratch, [{ steps }]), async (window) => {
    for (let session = 1; session <= SESSIONS; session++) await startSession(window, `Go, ${session}.`);
    const responsiveness = await whileTyping(window, async () => {
      for (let second = 0; second < SECONDS; second++) memory.push(await sleep(1000).then(window.pss));
    });
    const working = await window.run(() => document.querySelectorAll(".session-row [data-activity=working]").length);
    if (working !== SESSIONS) throw new Error(`Only ${working} sessions streamed to the end.`);
    return responsiveness;
  });
  yield { work: "Eight sessions: key to paint, p95", unit: "ms", frond: keyToPaint, goal: { atMost: TWO_FRAMES } };
  yield { work: "Eight sessions: longest stall", unit: "ms", frond: stall, goal: { atMost: 100 } };
  yield {
    work: "Eight sessions: memory in seconds 75 to 90",
    unit: "MiB",
    frond: median(memory.slice(75)),
    beside: { name: "seconds 45 to 60", figure: median(memory.slice(45, 60)) },
    goal: { atMost: 1.05 },
  };
}
