/** The review of 2,000 changed files beside that of 100, with every diff open and the file tree shown. */

import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Row } from "../report";
import { shown, startSession } from "../window/chat";
import { environment, frond, inWindow } from "../window/open";

function writeFiles(project: string, count: number, changed: boolean) {
  for (let file = 0; file < count; file++) {
    const folder = join(project, `row${file % 40}`);
    const line = (at: number) =>
      `export const tree${at} = plant("${changed && at % 50 === 9 ? "pear" : "plum"}", ${file});\n`;
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `trees${file}.ts`), Array.from({ length: 150 }, (_, at) => line(at)).join(""));
  }
}

/** Runs in the page. It scrolls at about 3,000 pixels a second, however long the frames take. */
async function openAndScroll() {
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const press = (selector: string) => document.querySelector<HTMLElement>(selector)?.click();
  press("[aria-label='Show changes']");
  while (!document.querySelector("[aria-label=Widen]")) await frame();
  press("[aria-label=Widen]");
  const began = performance.now();
  press("[aria-label=Scope] label:last-of-type");
  while (!document.querySelector(".file-changes")) await frame();
  press("[aria-label='Expand all']");
  while (!document.querySelector(".hunk-line mark")) await frame();
  const opening = performance.now() - began;

  const frames: number[] = [];
  for (let [last, end] = [performance.now(), performance.now() + 8000]; last < end; last = performance.now()) {
    document.querySelector(".change-list")?.scrollBy(0, 3 * (frames.at(-1) ?? 16));
    await frame();
    frames.push(performance.now() - last);
  }
  frames.sort((a, b) => a - b);
  return { opening, frame: frames[Math.floor(frames.length * 0.95)] ?? 0, stall: frames.at(-1) ?? 0 };
}

async function review(scratch: string, files: number) {
  const subject = await frond(scratch, [{ steps: [{ say: "Done." }] }]);
  writeFiles(subject.project, files, false);
  const commit = "git init -qb main && git add . && git -c user.name=B -c user.email=b@example.com commit -qm Plant";
  execFileSync("sh", ["-c", commit], { cwd: subject.project, env: environment(subject.home) });
  writeFiles(subject.project, files, true);
  return inWindow(subject, async (window) => {
    await startSession(window, "Go.");
    await shown(window, "Say what was wrong");
    return window.run(openAndScroll);
  });
}

export async function* measure(scratch: string): AsyncIterable<Row> {
  const [many, few] = [await review(scratch, 2000), await review(scratch, 100)];
  const names = {
    opening: "until the first diff is drawn",
    frame: "a frame while scrolling, p95",
    stall: "the longest frame",
  };
  for (const key of ["opening", "frame", "stall"] as const)
    yield {
      work: `2,000 files: ${names[key]}`,
      unit: "ms",
      frond: many[key],
      beside: { name: "100 files", figure: few[key] },
    };
}
