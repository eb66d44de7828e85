import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { App } from "../support/app";
import { launch } from "../support/browser";
import { KEYS } from "../support/locator";

const DONE = { steps: [{ say: "Done." }] };
const ASKS = { when: "Edit", steps: [{ waitFor: "go" }, { edit: { path: "a.txt", text: "new" }, ask: true }] };

async function choose(app: App, entry: string) {
  await app.sidebar.get("button", "Session menu").first().click();
  await app.get("menuitem", entry).click();
}

async function pasted(app: App) {
  await app.composer.click();
  await app.press(KEYS.control, "v");
  return app.composer.value();
}

test("a session is renamed, pinned, copied, archived and deleted", async () => {
  const app = await launch({ turns: [DONE] });
  await app.say("Hello");
  await app.replied("Done.");

  await choose(app, "Rename");
  await app.write(`Pears${KEYS.enter}`);
  await app.get("heading", "Pears").appears();
  await app.sidebar.get("button", "Session menu").evaluate((button) => button.focus());
  for (const key of [KEYS.enter, ...KEYS.down.repeat(8), KEYS.enter]) await app.press(key);
  await app.sidebar.shows("Pinned");
  await choose(app, "Copy as Markdown");
  await expect.poll(() => pasted(app)).toMatch(/# Pears.*Hello.*Done\./s);

  const row = app.sidebar.get("button", /^Pears/);
  await choose(app, "Archive");
  await row.disappears();
  await app.click("Archived · 1");
  await choose(app, "Unarchive");
  await app.sidebar.shows("Pinned");

  await choose(app, "Delete");
  await app.click("Cancel");
  await app.restart();
  await row.appears();
  await choose(app, "Delete");
  await app.click("Delete");
  await app.get("heading", "New session").appears();
  await app.sidebar.shows("Your sessions will be listed here.");
});

test("a worktree with unmerged work goes only once all of that work has been shown", async () => {
  const app = await launch({ turns: [DONE], repository: true });
  await app.get("checkbox", /worktree/i).click();
  await app.say("Fix it");
  await app.replied("Done.");
  const opened = await app.received<{ cwd: string }>("session/new");
  const worktree = opened.find(({ cwd }) => cwd !== app.project)?.cwd ?? app.project;
  expect(worktree).not.toBe(app.project);
  const work = join(worktree, "work.txt");
  await writeFile(work, "Not committed");

  const dialog = app.get("dialog");
  await choose(app, "Delete");
  await dialog.shows("1 changed file not committed");
  await app.click("Cancel");

  await choose(app, "Remove worktree");
  await dialog.shows("Files that git ignores");
  await dialog.shows("1 changed file not committed, which would be lost (work.txt)");
  await writeFile(join(worktree, "later.txt"), "Written while the dialog is open");
  await app.click("Remove anyway");
  await dialog.shows("2 changed files not committed");
  expect(existsSync(work)).toBe(true);
  await app.click("Remove anyway");
  await dialog.disappears();
  expect(existsSync(worktree)).toBe(false);
  await app.transcript.shows("Done.");
  await app.transcript.shows(`This session goes on in ${app.project}.`);
});

test("of two running sessions, the one that asks comes first and a shortcut leads to it", async () => {
  const app = await launch({ turns: [ASKS, { steps: [{ say: "Busy." }, { waitFor: "end" }] }] });
  await app.say("Edit a file");
  await app.transcript.shows("Edit a file");
  await app.press(KEYS.control, "n");
  await app.say("Keep busy");
  await app.transcript.shows("Busy.");

  await app.saveOutside("go", "");
  await expect.poll(app.sidebar.text).toMatch(/Needs you\s+Edit a file.*Today\s+Keep busy.*working/s);
  await app.press(KEYS.control, "j");
  await app.click("Allow");
  await app.sidebar.get("heading", "Needs you").disappears();

  await app.saveOutside("end", "");
  await app.sidebar.get("button", /^Keep busy.*Unread/).click();
  await app.sidebar.get("button", /Unread/).disappears();
});
