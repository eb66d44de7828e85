import { mkdir } from "node:fs/promises";
import { expect, test } from "vitest";
import type { App } from "../support/app";
import { launch } from "../support/browser";
import { inClaude } from "../support/history";
import { KEYS } from "../support/locator";
import { pick } from "../support/select";

/** Twelve sessions in two projects, and a window that has just started on them. */
async function withHistory(): Promise<App> {
  const app = await launch({ turns: [] });
  const meadow = `${app.project}-meadow`;
  await mkdir(meadow);
  for (let daysAgo = 1; daysAgo <= 3; daysAgo++) {
    const steps = [{ user: `Add valve ${daysAgo}` }, { deny: "npm install zod" }, { user: "we use pnpm here" }];
    await inClaude(app, [...steps, { run: "pnpm add zod" }, { user: "Don't add emojis to commit messages." }], {
      daysAgo,
    });
  }
  for (let daysAgo = 41; daysAgo <= 49; daysAgo++) {
    await inClaude(app, [{ user: `Mow strip ${daysAgo}` }, { run: `mow --zod ${daysAgo}` }], { dir: meadow, daysAgo });
  }
  await app.restart();
  return app;
}

test("the first start offers an import, which leads to suggested rules", async () => {
  const app = await withHistory();
  const offer = app.get("region", "Import");
  await offer.shows("Found 12 sessions");
  await app.sidebar.shows("Your sessions will be listed here.");
  await offer.get("button", "Import").click();
  await offer.shows("Imported 12 sessions");
  await app.click("Review suggested rules");

  const suggested = app.get("region", "Suggested rules");
  const pnpm = suggested.get("article", "We use pnpm here");
  await pnpm.shows("npm install");
  await pnpm.get("button", "Edit").click();
  await app.write(", always");
  await app.get("form", "Edit the suggestion").get("button", "Accept").click();
  await app.get("region", "orchard").shows("We use pnpm here, always");

  const emojis = suggested.get("article", /emojis/);
  await emojis.get("button", /From 3 sessions/).click();
  await emojis.get("button", /Add valve 2/).click();
  await app.get("heading", "Add valve 2").appears();
  await app.transcript.shows("Noted as a correction");
  await app.click("Rules");
  await emojis.get("button", "Dismiss").click();
  await suggested.disappears();

  await app.click("Insights");
  await app.get("region", "Imported sessions").shows("Claude (imported)");
  await app.click("New session");
  await app.get("region", "Scripted tour").appears();
  expect(await offer.count()).toBe(0);
});

test("the sidebar, the palette and Find are filtered, and reach commands and rules", async () => {
  const app = await withHistory();
  await app.get("region", "Import").get("button", "Import").click();
  await app.click("Review suggested rules");
  await app.get("article", "We use pnpm here").get("button", "Accept").click();
  await app.get("region", "orchard").appears();
  await pick(app.sidebar.get("combobox", "Filter by project"), "orchard");
  await expect.poll(app.sidebar.get("button", /^(Add valve|Mow strip)/).count).toBe(3);

  await app.press(KEYS.control, "k");
  const palette = app.get("dialog", "Search");
  await app.write("pnpm");
  await palette.get("option", "We use pnpm here").appears();
  await palette.get("combobox", "Search").type(`${KEYS.backspace.repeat(4)}zod`);
  await pick(palette.get("combobox", "Filter by date"), "Over a month ago");
  await expect.poll(palette.get("option", /zod/).count).toBe(9);
  await palette.get("option", /mow --zod 45.*Claude · \w{3} \d+/s).click();
  await app.transcript.shows("Output");

  await app.press(KEYS.control, "f");
  await app.write("zod");
  const find = app.get("region", "Find");
  await find.shows("1 of 1");
  await pick(find.get("combobox", "Where to find"), "All sessions");
  await pick(find.get("combobox", "Filter by project"), "orchard");
  await find.shows("1 of 6");
  await find.get("button", "Previous match").click();
  await app.get("heading", "Add valve 3").appears();
  await find.shows("6 of 6");
});

test("sessions that are kept current appear and grow, with a warning, and give their command", async () => {
  const app = await launch({ turns: [] });
  await app.click("Settings");
  await app.get("region", "History").shows("No new sessions found.");
  const follow = app.get("switch", /keep them current/);
  await follow.click();
  await expect.poll(() => follow.attribute("aria-checked")).toBe("true");

  // Claude's folder does not exist yet.
  const id = await inClaude(app, [{ user: "Graft the pear" }, { agent: "Grafted." }]);
  await app.sidebar.get("button", /^Graft the pear/).click();
  await app.get("main").shows("still seems to run in a terminal");
  await inClaude(app, [{ user: "And the plum" }, { agent: "That too." }], { id });
  await app.transcript.shows("That too.");

  await app.get("main").get("button", "Session menu").click();
  await app.get("menuitem", "Copy the terminal command").click();
  await expect
    .poll(async () => {
      await app.composer.click();
      await app.press(KEYS.control, "v");
      return app.composer.value();
    })
    .toContain(`cd ${app.project} && claude --resume ${id}`);

  await app.kill();
  await inClaude(app, [{ user: "While it was closed" }]);
  await app.open();
  await app.sidebar.shows("While it was closed");
});
