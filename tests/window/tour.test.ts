import { expect, test } from "vitest";
import { type App, launch } from "../support/app";
import { KEYS } from "../support/locator";

async function tourUpToThePlan(): Promise<App> {
  const app = await launch();
  await app.resize(1360, 860);
  await app.click("Take the scripted tour");
  await app.transcript.shows("This tour is scripted");
  await app.replied("then send the message");
  await app.click("Create task");
  await app.get("article", "Task created").appears();
  await app.say("plan");
  await app.replied("press Review plan");
  return app;
}

test("the tour leads through the four cards, a correction, its rule and an undo", async () => {
  const app = await tourUpToThePlan();
  await app.sidebar.shows("Scripted tour");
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
  await app.click("Review entry");
  await app.click("Accept");
  await app.get("article", "Entry accepted").appears();

  await app.say("dashboard");
  await app.click("Deny and say why");
  await app.write(`use pnpm${KEYS.enter}`);
  await app.replied("press Make a rule");
  await app.click("Make a rule");
  await app.get("region", "Rule made").appears();
  await app.say("again");
  await app.replied("That is the tour.");
  await app.transcript.shows("- use pnpm");
  await app.get("group", "Changed files").shows("index.html");
  await app.click("Review");
  await app.get("region", "Changes").shows("Valve 3: open");
  await app.click("Undo");
  await app.get("group", "Changed files").shows("Undone");
  await app.click(/^Profile/);
  await app.click(/^History/);
  await app.get("region", "History of the rule").shows("Given to 1 session");
  await app.click("Insights");
  await app.get("main").shows("No data yet");
  expect(await app.get("alert").count()).toBe(0);
});

// scripts/screenshots takes the README's pictures from this test.
test("the window is light or dark, as chosen", async () => {
  const app = await tourUpToThePlan();
  const background = () => app.transcript.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await app.say("flag");
  await app.replied("press Capture");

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
