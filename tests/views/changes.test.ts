import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { type App, tag } from "../support/app";
import { launch } from "../support/browser";
import { KEYS } from "../support/locator";

const BEFORE = Array.from({ length: 30 }, (_, index) => `const valve${index + 1} = closed();\n`).join("");
const SECOND_HUNK = BEFORE.replace("valve25 = closed()", "valve25 = open()");
const AFTER = SECOND_HUNK.replace("valve2 = closed();", "valve2 = open();\nwait(40);");

const MAKE = { tool: { title: "make", kind: "execute", command: "make" } };
const TURNS = [
  { word: "Open", steps: [{ edit: { path: "src/valves.ts", text: AFTER } }, { say: "Opened." }] },
  { word: "Note", steps: [{ edit: { path: "NOTES.md", text: "<b>Mind</b> the frost.\n" } }, { say: "Noted." }] },
  { word: "Build", steps: [MAKE, { say: "Building." }, { waitFor: "../built" }, { say: " Built." }] },
  { word: "Track", steps: [{ say: `${tag("task.create", { title: "Open valves" })}Proposed.` }] },
  { steps: [{ say: "Understood." }] },
];

const onDisk = (app: App, file = "src/valves.ts") => readFile(join(app.project, file), "utf8");
const summaryOf = (app: App) => app.transcript.get("group", "Changed files").first();
const paneOf = (app: App) => app.get("region", "Changes");

async function openValves() {
  const app = await launch({ turns: TURNS });
  await app.saveOutside("src/valves.ts", BEFORE);
  await app.sidebar.shows("orchard");
  await app.say("Open");
  await app.replied("Opened.");
  await summaryOf(app).shows("1 file changed");
  return app;
}

/** Plays a turn in which files change with no edit tool, as they do under a shell command. */
async function build(app: App, change: () => Promise<unknown>) {
  await app.say("Build");
  await app.transcript.shows("Building.");
  await change();
  await writeFile(join(dirname(app.project), "built"), "");
  await app.replied("Built.");
}

test("a turn is undone and redone from its summary, and asks first once the file has changed again", async () => {
  const app = await openValves();
  const summary = summaryOf(app);
  expect(await summary.text()).toMatch(/\+3\s+−2\s+valves\.ts/);
  await app.say("Thanks");
  await app.replied("Understood.");
  expect(await app.transcript.get("group", "Changed files").count()).toBe(1);

  await summary.get("button", "Undo").doubleClick(200);
  await summary.shows("Undone");
  expect(await onDisk(app)).toBe(BEFORE);
  await app.restart();
  await summary.get("button", "Redo").click();
  await expect.poll(() => onDisk(app)).toBe(AFTER);

  const mine = `${AFTER}// Mine.\n`;
  await app.saveOutside("src/valves.ts", mine);
  const question = app.get("dialog", "Undo anyway?");
  await app.click("Undo");
  await question.shows("src/valves.ts");
  await question.get("button", "Cancel").click();
  await question.disappears();
  expect(await onDisk(app)).toBe(mine);
  // The focus is back on Undo.
  await app.press(KEYS.enter);
  await question.get("button", "Undo anyway").click();
  await summary.shows("Undone");
  expect(await onDisk(app)).not.toContain("open()");
});

test("edits that a redo replaced can be brought back", async () => {
  const app = await openValves();
  await app.click("Undo");
  await summaryOf(app).shows("Undone");
  const mine = BEFORE.replace("valve2 = closed()", "valve2 = ajar()");
  await app.saveOutside("src/valves.ts", mine);
  await app.click("Redo");
  await app.click("Redo anyway");
  await expect.poll(() => onDisk(app)).toBe(AFTER);
  await app.click("Bring back my edits");
  await expect.poll(() => onDisk(app)).toBe(mine);
});

test("the review undoes a hunk and a file, marks what a command changed, and shows the whole session", async () => {
  const app = await openValves();
  const pane = paneOf(app);
  const valves = pane.get("article", "src/valves.ts");
  await app.click("Review");
  await valves.shows("wait(40);");
  expect(await valves.text()).not.toContain("By a command or you");
  await valves.get("button", "Undo hunk 1").click();
  await valves.shows("Partly undone");
  await summaryOf(app).shows("Partly undone");
  await valves.get("button", "Undo hunk 1").disappears();
  expect(await onDisk(app)).toBe(SECOND_HUNK);

  await valves.get("button", "Preview src/valves.ts").click();
  await app.get("region", "Preview").shows("valve2 = closed()");
  await app.click("Close preview");
  await pane.get("button", "Redo").click();
  await expect.poll(() => onDisk(app)).toBe(AFTER);

  await build(app, () =>
    Promise.all(["out.txt", "log.txt", "mine.txt"].map((file) => app.saveOutside(file, "<b>made</b>\n"))),
  );
  await pane.get("radio", "Whole session").click();
  const made = pane.get("article", "out.txt");
  await made.shows("By a command or you");
  await made.shows("<b>made</b>");
  await valves.shows("wait(40);");
  expect(await pane.get("button", /^Undo/).text()).toBe("Undo session");

  await app.transcript.evaluate((log) => [...log.querySelectorAll<HTMLElement>(".turn-changes")].at(-1)?.focus());
  await app.press(KEYS.tab);
  await app.press(KEYS.enter);
  await made.get("button", "Undo file out.txt").click();
  await made.shows("Undone");
  expect(await valves.count()).toBe(0);
  expect(["out.txt", "log.txt"].map((file) => existsSync(join(app.project, file)))).toEqual([false, true]);
  await pane.get("button", "Undo turn").click();
  const question = app.get("dialog", "Undo anyway?");
  await question.get("checkbox", "mine.txt").click();
  await question.get("button", "Undo anyway").click();
  await expect.poll(() => existsSync(join(app.project, "log.txt"))).toBe(false);
  expect(await onDisk(app, "mine.txt")).toBe("<b>made</b>\n");
});

test("comments by mouse and keyboard outlast the pane, and go as one message", async () => {
  const app = await openValves();
  await app.click("Review");
  await app.click("Comment on removed line 2");
  await app.write(`keep this${KEYS.enter}`);
  // The focus is back on the line.
  await app.press(KEYS.down);
  await app.press(KEYS.down);
  await app.press(KEYS.enter);
  await app.write(`no sleeps${KEYS.enter}`);
  await app.press(KEYS.down);
  await app.press(KEYS.enter);
  await app.press(KEYS.escape);
  await paneOf(app).shows("2 comments, not sent");
  await app.click("Close changes");

  await app.press(KEYS.control, "k");
  await app.write("review changes");
  await app.get("option", /^Review changes/).click();
  expect(await app.get("textbox", "Comment 2").value()).toBe("no sleeps");
  await app.get("button", "Send comments").doubleClick();
  await app.replied("Understood.");
  await app.get("region", "Comments").disappears();
  const prompts = await app.prompts();
  expect(prompts).toHaveLength(2);
  expect(prompts[1]).toMatch(/src\/valves\.ts.*valve2 = closed\(\).*keep this.*wait\(40\);.*no sleeps/s);
});

test("of 2,000 changed files only those on screen are drawn, and the last one can be read", async () => {
  const app = await launch({ turns: TURNS });
  await app.sidebar.shows("orchard");
  await build(app, async () => {
    await mkdir(join(app.project, "made"));
    for (let index = 1000; index < 3000; index++)
      await writeFile(join(app.project, `made/${index}.txt`), `row ${index}\n`);
  });
  await summaryOf(app).shows("2,000 files changed");
  await app.click("Review");
  const list = paneOf(app).get("document", "Changed files");
  await list.shows("1000.txt");
  expect(await list.get("article").count()).toBeLessThan(60);
  await list.evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight));
  await list.get("article", "made/2999.txt").get("button", /^2999/).click();
  await list.shows("row 2999");
});

test("lineage lists a session's changed files, and opens their review", async () => {
  const app = await openValves();
  await app.say("Note");
  await app.replied("Noted.");
  await app.say("Track");
  await app.click("Create task");
  await app.get("article", "Task created").appears();
  await app.click("Lineage");
  const files = app.get("article", "Open valves").get("button", /^2 files changed/);
  await files.shows("valves.ts");
  await files.click();
  await paneOf(app).get("article", "NOTES.md").shows("<b>Mind</b> the frost.");
  await paneOf(app).get("article", "src/valves.ts").shows("wait(40);");
});
