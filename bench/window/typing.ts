/** Types into a window's composer through the X server, and times the page meanwhile. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Window } from "./open";

const SENTENCE = "and then please look at the valve scheduler once more ";
/** xdotool's delay, which comes to about ten keys a second. */
const KEY_DELAY = 200;

export type Responsiveness = { keyToPaint: number; stall: number };

type Watched = typeof globalThis & { watched: { keys: number[]; stall: number } };

/** Runs in the page. A key's time stamp is the X server's, so its wait in any queue counts. */
function watch() {
  const BEAT = 20;
  const watched = { keys: [] as number[], stall: 0 };
  Object.assign(globalThis, { watched });
  const painted = new MessageChannel();
  painted.port1.onmessage = ({ data: pressed }) => watched.keys.push(performance.now() - pressed);
  addEventListener("keydown", ({ timeStamp }) => requestAnimationFrame(() => painted.port2.postMessage(timeStamp)));
  let last = performance.now();
  setInterval(() => {
    watched.stall = Math.max(watched.stall, performance.now() - last);
    last = performance.now();
  }, BEAT);
}

/** `keyToPaint` is the 95th percentile. `stall` is the longest gap between the beats of a 20 ms timer. */
export async function whileTyping(window: Window, work: () => Promise<void>): Promise<Responsiveness> {
  await window.run(watch);
  const keys = ["mousemove", "100", "840", "type", "--delay", `${KEY_DELAY}`, SENTENCE.repeat(100)];
  const typist = spawn("xdotool", keys, { env: { PATH: process.env.PATH, DISPLAY: window.display }, stdio: "inherit" });
  await once(typist, "spawn");
  try {
    await work();
  } finally {
    if (typist.kill()) await once(typist, "exit");
  }
  const { keys: waits, stall } = await window.run(() => (globalThis as Watched).watched);
  const keyToPaint = waits.toSorted((a, b) => a - b)[Math.floor(waits.length * 0.95)];
  if (keyToPaint === undefined) throw new Error("No key reached the page.");
  return { keyToPaint, stall };
}
