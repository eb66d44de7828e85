import { rm, writeFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { tag } from "../support/app";
import { launch } from "../support/browser";
import { KEYS } from "../support/locator";

const hello = { steps: [{ say: "Hello again." }] };

test("a missing agent is named, and the message can be sent again", async () => {
  const app = await launch({ turns: [hello], agents: { Scripted: { command: "no-such-agent" } } });
  await app.say("Are you there?");
  await app.get("note").shows("no-such-agent");
  await app.transcript.shows("This message was not sent.");

  await writeFile(app.settings, JSON.stringify({ agent_servers: { Scripted: app.scripted } }));
  await app.get("button", "Retry").appears();
  expect(await app.get("button", "Resend").count()).toBe(0);
  await app.click("Retry");
  await app.replied("Hello again.");
  expect(await app.prompts()).toEqual([expect.stringContaining("Are you there?")]);
});

test("a crashed agent leaves its text and its last words, and Retry goes on", async () => {
  const crash = { word: "crash", steps: [{ say: "So far so good." }, { stderr: "out of water" }, { exit: 3 }] };
  const app = await launch({ turns: [crash, hello] });
  await app.say("crash");
  await app.get("note").shows("out of water");
  expect(await app.get("note").text()).toMatch(/\b3\b/);
  await app.replied("So far so good.");
  await app.click("Retry");
  await app.replied("Hello again.");
  expect(await app.get("button", "Retry").count()).toBe(0);
});

test("a stopped turn can go on", async () => {
  const app = await launch({ turns: [{ word: "begin", steps: [{ say: "The first half." }, { hang: true }] }, hello] });
  await app.say("begin");
  await app.transcript.shows("The first half.");
  await app.press(KEYS.escape);
  await app.click("Go on");
  await app.replied("Hello again.");
});

test("a reply that was streaming when Frond was killed is kept", async () => {
  const app = await launch({ turns: [{ steps: [{ say: "The first half." }, { hang: true }] }] });
  await app.say("Begin.");
  await app.transcript.shows("The first half.");
  await app.restart();
  // The kill may come before the window has saved which session was open.
  await app.sidebar.get("button", /^Begin\./).click();
  await app.replied("The first half.");
});

test("an invalid tag shows its reason and source, and offers nothing to confirm", async () => {
  const app = await launch({ turns: [{ steps: [{ say: `${tag("task.create", { titel: "Oops" })}Done.` }] }] });
  await app.say("Propose.");
  await app.replied("Done.");
  expect(await app.get("note").text()).toMatch(/invalid.*tit(le|el).*<fyllo-action type="task.create">/s);
  expect(await app.transcript.get("article").count()).toBe(0);
});

test("a folder that does not exist is named, and the message is kept", async () => {
  const app = await launch({ turns: [hello] });
  const folder = app.get("textbox", "Folder");
  await expect.poll(folder.value).toBe(app.project);
  await folder.type("-gone");
  await app.say("Keep these words.");
  await expect.poll(app.get("alert").count).toBe(2);
  expect(await app.get("main").text()).toContain(`${app.project}-gone`);
  expect(await app.composer.value()).toBe("Keep these words.");
});

test("a session whose folder is gone still opens, and the next message says so and offers Relink", async () => {
  const app = await launch({ turns: [hello] });
  await app.say("Hello.");
  await app.replied("Hello again.");
  await app.kill();
  await rm(app.project, { recursive: true });
  await app.open();
  await app.transcript.shows("Hello again.");
  await app.say("Still there?");
  await app.transcript.shows(`${app.project} is gone`);
  await app.get("button", /^Relink/).appears();
  expect(await app.get("alert").count()).toBe(0);
});

test("settings that cannot be read say so beside the agents", async () => {
  const app = await launch();
  await writeFile(app.settings, '{"agent_servers": ');
  await app.click("Profile");
  await app.press(KEYS.control, "n");
  await app.get("alert").shows("settings.json");
});
