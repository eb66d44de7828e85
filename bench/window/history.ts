/** A session of 10,000 items beside one of 50. Both end in the same items, so both open on the same screen. */

import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { reply } from "../replies";
import { median, type Row } from "../report";
import { environment, frond, inWindow } from "./open";

const OPENINGS = 7;
const SETTLING = 2_000;

/** Tool calls and short messages by turns. Some messages are lists or code. */
function steps(items: number): object[] {
  const blocks = reply("mixed", 200_000).split(/(?<=\n\n)(?=The |## |- |```ts)/);
  return Array.from({ length: items / 2 }, (_, index) => items / 2 - index).flatMap((left) => [
    { tool: { title: `Read ${left}.ts`, kind: "read", path: `${left}.ts`, output: blocks[left % 50] } },
    { say: blocks[left % blocks.length], chunk: 1000 },
  ]);
}

/** Runs in the page: from the click on the session until its end is painted. */
async function timeOpening(): Promise<number> {
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  document.dispatchEvent(new KeyboardEvent("keydown", { key: "n", ctrlKey: true }));
  await new Promise((resolve) => setTimeout(resolve, 300));
  const began = performance.now();
  document.querySelector<HTMLElement>(".session-row")?.click();
  do await frame();
  while (!document.querySelector(".turn-footer")?.checkVisibility({ visibilityProperty: true }));
  return performance.now() - began;
}

/** Runs in the page: scrolls up a screen a frame for some seconds, and says whether the first message has come up. */
async function scrollUp(): Promise<boolean> {
  const log = document.querySelector("[role=log]");
  for (const began = performance.now(); log && performance.now() - began < 5_000; ) {
    if (log.querySelector(".bubble")) return true;
    if (log.scrollTop === 0) log.querySelector<HTMLElement>(".transcript-start button")?.click();
    log.scrollBy(0, -log.clientHeight);
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  }
  return false;
}

async function read(scratch: string, items: number) {
  const subject = await frond(scratch, [{ steps: steps(items) }]);
  const run = ["run", "--dir", subject.project, "--agent", "Scripted", "Go."];
  execFileSync(subject.binary, run, { env: environment(subject.home), stdio: "ignore" });
  return inWindow(subject, async (window) => {
    await window.until(() => document.querySelector(".session-row") !== null);
    const openings: number[] = [];
    for (let round = 0; round < OPENINGS; round++) openings.push(await window.run(timeOpening));
    for (let tries = 0; !(await window.run(scrollUp)); tries++) {
      if (tries === 36) throw new Error("Scrolling never reached the first message.");
    }
    await sleep(SETTLING);
    return { opening: median(openings), pss: window.pss() };
  });
}

export async function* history(scratch: string): AsyncIterable<Row> {
  const [long, short] = [await read(scratch, 10_000), await read(scratch, 50)];
  const [name, goal] = ["50 items", { atMost: 1.5 }];
  yield {
    work: "Opening 10,000 items",
    unit: "ms",
    frond: long.opening,
    beside: { name, figure: short.opening },
    goal,
  };
  yield {
    work: "Memory after scrolling through them",
    unit: "MiB",
    frond: long.pss,
    beside: { name, figure: short.pss },
    goal: { atMost: 1.3 },
  };
}
