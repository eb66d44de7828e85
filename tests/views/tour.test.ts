import { expect, test } from "vitest";
import type { App } from "../support/app";
import { launch } from "../support/browser";
import { KEYS } from "../support/locator";

async function tourUpToTheStop(): Promise<App> {
  const app = await launch();
  await app.resize(1360, 860);
  await app.click("Take the scripted tour");
  await app.transcript.shows("This tour is scripted");
  await app.click("Deny and say why");
  await app.write(`we use pnpm here${KEYS.enter}`);
  await app.replied("press Make a rule");
  await app.click("Make a rule");
  await app.get("region", "Rule made").appears();
  await app.say("again");
  await app.replied("I will hunt a bug");
  return app;
}

test("the tour leads through a correction, its guard, an undo and the four cards", async () => {
  const app = await tourUpToTheStop();
  await app.sidebar.shows("Scripted tour");
  await app.get("note", "Stopped call").shows("npm i zod");
  await app.get("note", "Stopped call").shows("we use pnpm here");
  await app.transcript.shows("cd web && pnpm add zod");
  await app.get("group", "Changed files").shows("index.html");
  await app.click("Review");
  await app.get("region", "Changes").shows("Valve 3: open");
  await app.click("Undo");
  await app.get("group", "Changed files").shows("Undone");
  await app.click("Close changes");
  await app.click("Allow once");
  await app.replied("lets one call through");
  await app.transcript.shows("Ran cd web && npm i zod");

  await app.say("valve");
  await app.replied("then send the message");
  await app.click("Create task");
  await app.get("article", "Task created").appears();
  await app.say("plan");
  await app.replied("press Review plan");
  await app.transcript.shows("press Request changes");
  await app.click("Review plan");
  await app.click("Comment on the whole plan");
  await app.write("Try it on the board.");
  await app.click("Request changes");
  await app.replied("to see what changed");
  await app.click("Review plan");
  await app.editor.get("document", "Changes").shows("On the real board");
  await app.click("Approve");
  await app.get("article", "Permission request").shows("src/scheduler.rs");
  await app.click("Allow");
  await app.rail.shows("The valve board drops commands");
  await app.click("Capture");
  await app.replied("That is the tour.");
  await app.click("Review entry");
  await app.click("Accept");
  await app.get("article", "Entry accepted").appears();

  await app.sidebar.get("button", "Rules").click();
  await app.get("main").shows("Stopped 1 time");
  await app.get("region", /greenhouse/).shows("we use pnpm here");
  await app.click("Insights");
  await app.get("main").shows("No data yet");
  expect(await app.get("alert").count()).toBe(0);
});

// scripts/screenshots takes the README's pictures from this test.
test("the window is light or dark, as chosen", async () => {
  const app = await tourUpToTheStop();
  const background = () => app.transcript.evaluate(() => getComputedStyle(document.body).backgroundColor);

  for (const [theme, colour] of [
    ["Light", "rgb(255, 255, 255)"],
    ["Dark", "rgb(21, 25, 23)"],
  ] as const) {
    await app.get("radio", theme).click();
    await expect.poll(background).toBe(colour);
    await app.screenshot(`frond-${theme.toLowerCase()}`);
  }
  await app.restart();
  expect(await background()).toBe("rgb(21, 25, 23)");
});
