import { writeFile } from "node:fs/promises";
import { expect, test } from "vitest";
import type { App } from "../support/app";
import { launch } from "../support/browser";
import { KEYS } from "../support/locator";

const CONTINUE = "Continue with another agent";
const turns = [
  { when: "taking over", steps: [{ say: "I have read the recap." }] },
  {
    when: "valve",
    steps: [{ say: "Half of the valve." }, { waitFor: "go" }, { fail: { code: -32603, message: "Usage limit" } }],
  },
  { when: "docs", steps: [{ say: "The docs are written." }] },
  { steps: [{ edit: { path: "pump.rs", text: "fn pump() {}" } }, { say: "I wrote the pump." }] },
];

const addAgent = (app: App) =>
  writeFile(app.settings, JSON.stringify({ agent_servers: { Scripted: app.scripted, Relief: app.scripted } }));

async function busyWithQueue() {
  const app = await launch({ turns });
  await addAgent(app);
  await app.say("Water the beds");
  await app.replied("I wrote the pump.");
  await app.say("Add a valve");
  await app.transcript.shows("Half of the valve.");
  await app.say("Then the docs");
  await app.get("region", "Queue").shows("Then the docs");
  const dialog = app.get("dialog", CONTINUE);
  return { app, dialog, recap: dialog.get("textbox", "Recap") };
}

test("after a usage limit another agent gets the edited recap and the queue, once", async () => {
  const { app, dialog, recap } = await busyWithQueue();
  await app.saveOutside("go", "");
  await app.get("note").shows("Usage limit");
  await app.click(CONTINUE);
  await dialog.get("region", "Waiting messages that move along").shows("Then the docs");
  expect(await recap.value()).toMatch(/Water the beds.*Half of the valve.*pump\.rs/s);
  await expect.poll(dialog.get("combobox", "Agent").value).toBe("Relief");
  await recap.type(" Mind the frost.");
  await dialog.get("button", "Continue").doubleClick();

  await app.replied("The docs are written.");
  await app.transcript.shows("Recap of the work with Scripted");
  const recaps = (await app.prompts()).filter((prompt) => prompt.includes("<frond-handover>"));
  expect(recaps).toEqual([expect.stringContaining("Mind the frost.")]);

  await app.sidebar.get("button", /^Water the beds(?! \(continued)/).click();
  await app.transcript.shows("The work went on with Relief");
  expect(await app.get("region", "Queue").count()).toBe(0);
  await app.click("Open it");
  await app.transcript.shows("The docs are written.");
});

test("a failure and Escape keep the edited recap, and the palette leads back to it", async () => {
  const { app, dialog, recap } = await busyWithQueue();
  await app.get("main").get("button", "Session menu").click();
  await app.get("menuitem", CONTINUE).click();
  await expect.poll(recap.value).toContain("Water the beds");
  await expect.poll(dialog.get("combobox", "Agent").value).toBe("Relief");
  await recap.type(" Mind the frost.");
  await writeFile(app.settings, "{}");
  await app.click("Stop and continue");
  await dialog.get("alert").shows("no agent named");
  await app.press(KEYS.escape);
  await dialog.disappears();
  await app.get("region", "Queue").shows("Then the docs");

  await addAgent(app);
  await app.press(KEYS.control, "k");
  await app.write("another agent");
  await app.get("option", new RegExp(CONTINUE)).click();
  expect(await recap.value()).toContain("Mind the frost.");
  await app.click("Discard my edits");
  await expect.poll(recap.value).toMatch(/pump\.rs$/);
  await app.click("Stop and continue");
  await app.replied("The docs are written.");
});

test("deleting the old session leaves the worktree that the new one works in", async () => {
  const app = await launch({ turns, repository: true });
  await addAgent(app);
  await app.get("checkbox", "In a new worktree").click();
  await app.say("Write the docs");
  await app.replied("The docs are written.");
  const choose = async (command: string) => {
    await app.get("main").get("button", "Session menu").click();
    await app.get("menuitem", command).click();
  };
  await choose(CONTINUE);
  await app.get("dialog", CONTINUE).get("button", "Continue").click();
  await app.replied("I have read the recap.");

  const old = app.sidebar.get("button", /^Write the docs(?! \(continued)/);
  await old.click();
  await app.transcript.shows("The work went on");
  await choose("Delete");
  await app.get("dialog", "Delete the session?").shows("“Write the docs (continued)” works in it");
  await app.click("Delete");
  await old.disappears();
  expect(app.git("worktree", "list")).toContain("frond/write-the-docs");
});
