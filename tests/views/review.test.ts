import { mkdirSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { App } from "../support/app";
import { launch } from "../support/browser";
import { KEYS } from "../support/locator";

const BEFORE = Array.from({ length: 120 }, (_, index) => `const valve${index + 1} = closed("north");\n`).join("");
const AFTER = BEFORE.replace("valve5 = closed", "valve5 = opened").replace(
  'valve90 = closed("north");',
  'valve90 = closed("south");\n// The pump needs a moment.\nwait(40);',
);
const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M/wHwAEBgIApD5fRAAAAABJRU5ErkJggg==";
const MAKE = { tool: { title: "make", kind: "execute", command: "make" } };
const TURNS = [
  {
    word: "Open",
    steps: [
      { edit: { path: "src/valves.ts", text: AFTER } },
      { edit: { path: "docs/guide/frost.md", text: "# Frost\n\nMind the **pipes**.\n" } },
      { say: "Opened." },
    ],
  },
  { word: "Build", steps: [MAKE, { say: "Building." }, { waitFor: "../built" }, { say: " Built." }] },
];

const paneOf = (app: App) => app.get("region", "Changes");
const texts = (root: HTMLElement, selector: string) => [...root.querySelectorAll(selector)].map((it) => it.textContent);
const current = (app: App) => paneOf(app).evaluate((pane) => pane.querySelector("article.current")?.ariaLabel);

async function reviewValves() {
  const app = await launch({ turns: TURNS, repository: true });
  await app.saveOutside("src/valves.ts", BEFORE);
  app.git("add", ".");
  app.git("commit", "-m", "Add the valves");
  await app.say("Open");
  await app.replied("Opened.");
  await app.click("Review");
  return app;
}

test("a diff has colours, changed words, context that expands and two layouts", async () => {
  const app = await reviewValves();
  const valves = paneOf(app).get("article", "src/valves.ts");
  await expect.poll(() => valves.evaluate(texts, "mark")).toEqual(["closed", "opened", "north", "south"]);
  const colours = (file: HTMLElement) =>
    new Set([...file.querySelectorAll("code *")].map((it) => getComputedStyle(it).color)).size;
  await expect.poll(() => valves.evaluate(colours)).toBeGreaterThan(2);

  expect(await valves.text()).not.toContain("valve28 ");
  await valves.get("button", "Show 20 lines below").first().click();
  await valves.shows("valve28 ");
  await valves.get("button", "Comment on line 12").click();
  await app.write(`this one too${KEYS.enter}`);
  await app.screenshot("review-unified");
  await valves.get("button", "Show 58 unchanged lines").type(KEYS.enter);
  await valves.get("button", "Show 58 unchanged lines").disappears();

  await app.click("Widen");
  await app.click("Side by side");
  const row = (file: HTMLElement) =>
    [...(file.querySelector(".side-by-side:has(mark)")?.querySelectorAll("code") ?? [])].map((it) => it.textContent);
  await expect
    .poll(() => valves.evaluate(row))
    .toEqual(['const valve5 = closed("north");', 'const valve5 = opened("north");']);
  expect(await app.get("textbox", "Comment 1").value()).toBe("this one too");
  await app.screenshot("review-wide");
  expect(await app.findings()).toEqual([]);
});

test("keys and the tree step through the files, and one stays viewed until it changes", async () => {
  const app = await reviewValves();
  const pane = paneOf(app);
  await pane.get("radio", "Whole session").click();
  await pane.shows("Mind the");
  await app.click("File tree");
  await pane
    .get("region", "File tree")
    .get("button", /^valves\.ts/)
    .click();
  await expect.poll(() => current(app)).toBe("src/valves.ts");
  await app.press("k");
  await expect.poll(() => current(app)).toBe("docs/guide/frost.md");
  await app.press("v");
  await pane.shows("1 viewed");
  expect([await current(app), (await pane.text()).includes("Mind the")]).toEqual(["src/valves.ts", false]);
  await app.click("Expand all");
  await pane.shows("Mind the");

  await app.say("Build");
  await pane.shows("Following the turn");
  await app.saveOutside("docs/guide/frost.md", "Drain them.\n");
  await writeFile(join(app.project, "pump.png"), PIXEL, "base64");
  await pane.shows("Drain them.");
  expect(await pane.text()).not.toContain("1 viewed");
  const width = () => pane.get("img", "After").evaluate((image) => (image as HTMLImageElement).naturalWidth);
  await expect.poll(width).toBe(1);
  await app.resize(900, 700);
  await app.screenshot("review-running");
});

test("a session is undone as a whole, and the branch's review has its commits too", async () => {
  const app = await reviewValves();
  const pane = paneOf(app);
  await app.saveOutside("mine.txt", "Mine.\n");
  await pane.get("radio", "Branch").click();
  await pane.shows("3 files");
  await pane.get("radio", "Whole session").click();
  await app.click("Undo session");
  await pane.shows("No changes");
  expect(app.git("status", "--short")).toBe("?? mine.txt\n");
  await pane.get("button", "Redo").click();
  await pane.shows("2 files");
  expect(app.git("diff")).toContain("valve5 = opened");
});

test("of 2,000 open files only those near the screen are drawn", async () => {
  const app = await launch({ turns: TURNS, repository: true });
  await app.say("Build");
  await app.transcript.shows("Building.");
  for (let number = 1000; number < 3000; number++) {
    const folder = join(app.project, `row${Math.floor(number / 100)}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `tree${number}.ts`), `export const age = ${number};\n`.repeat(8));
  }
  await writeFile(join(app.project, "../built"), "");
  await app.replied("Built.");
  await app.click("Review");
  const pane = paneOf(app);
  await pane.shows("2,000 files");
  await app.click("Widen");
  await app.click("Expand all");
  await pane.shows("age = 1000");
  await pane.get("region", "File tree").evaluate((tree) => tree.scrollTo(0, tree.scrollHeight));
  await pane.get("button", /^tree2990/).click();
  await pane.shows("age = 2990");
  expect(await pane.evaluate((all) => all.querySelectorAll("*").length)).toBeLessThan(4000);
});
