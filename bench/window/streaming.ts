/** A 100 KB reply at 4,000 characters a second while the user types, beside markstream-vue. */

import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { build } from "vite";
import { PIECE, pieces, reply, type Shape } from "../replies";
import type { Row } from "../report";
import { duration, PAUSE, paced, shown, startSession, TWO_FRAMES } from "./chat";
import { bare, frond, inWindow, type Window } from "./open";
import { whileTyping } from "./typing";

const PEER = "markstream-vue";
const LAST_WORDS = "That is all.";

async function buildPeer(scratch: string): Promise<string> {
  const outDir = join(scratch, "markstream");
  await build({
    configFile: false,
    root: join(import.meta.dirname, "markstream"),
    logLevel: "error",
    build: { outDir },
  });
  return outDir;
}

/** From the first piece until the last words are in the page. */
async function cost(window: Window, text: string) {
  const before = window.cpu();
  const responsiveness = await whileTyping(window, async () => {
    await sleep(duration(text));
    await shown(window, LAST_WORDS);
  });
  return { cpu: (window.cpu() - before) / 1000, ...responsiveness };
}

/** Runs in a bare page: appends plain text ten times a second, and follows it. No chat can do less. */
function appendPlainText(text: string, charactersASecond: number) {
  const log = Object.assign(document.createElement("div"), { role: "log" });
  log.style.cssText =
    "position:fixed; inset:48px 0 110px 248px; padding:0 190px; overflow:hidden scroll; font:14px/1.6 sans-serif";
  document.body.append(log);
  let shown = 0;
  const timer = setInterval(() => {
    const paragraph = log.appendChild(document.createElement("div"));
    paragraph.style.whiteSpace = "pre-wrap";
    paragraph.textContent = text.slice(shown, shown + charactersASecond / 10);
    shown += charactersASecond / 10;
    log.scrollTop = log.scrollHeight;
    if (shown >= text.length) clearInterval(timer);
  }, 100);
}

export async function* streaming(scratch: string, shapes: Shape[] = ["mixed", "code"]): AsyncIterable<Row> {
  const page = await buildPeer(scratch);
  for (const shape of shapes) {
    const text = `${reply(shape, 100_000)}\n${LAST_WORDS}`;
    const ours = await inWindow(await frond(scratch, [{ steps: [paced(text)] }]), async (window) => {
      await startSession(window, "Go.");
      return cost(window, text);
    });
    const theirs = await inWindow(await bare(scratch, page), async (window) => {
      const stream = { pieces: pieces(text), pause: PAUSE };
      await window.run((detail) => dispatchEvent(new CustomEvent("stream", { detail })), stream);
      return cost(window, text);
    });
    const floor = await inWindow(await bare(scratch, join(import.meta.dirname, "bare")), async (window) => {
      await window.run(appendPlainText, text, (1000 * PIECE) / PAUSE);
      return cost(window, text);
    });
    const work = `Streaming ${shape} while typing`;
    yield {
      work: `${work}: CPU`,
      unit: "s",
      frond: ours.cpu,
      beside: { name: PEER, figure: theirs.cpu },
      goal: { timesLess: 5 },
    };
    yield {
      work: `${work}: CPU`,
      unit: "s",
      frond: ours.cpu,
      beside: { name: "plain text in a bare window", figure: floor.cpu },
    };
    const [keys, stall] = [`${work}: key to paint, p95`, `${work}: longest stall`];
    yield { work: keys, unit: "ms", frond: ours.keyToPaint, goal: { atMost: TWO_FRAMES } };
    yield { work: keys, unit: "ms", frond: ours.keyToPaint, beside: { name: PEER, figure: theirs.keyToPaint } };
    yield { work: stall, unit: "ms", frond: ours.stall, goal: { atMost: 100 } };
    yield { work: stall, unit: "ms", frond: ours.stall, beside: { name: PEER, figure: theirs.stall } };
  }
}
