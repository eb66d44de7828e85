import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { launch } from "../support/browser";
import { KEYS } from "../support/locator";

test("Escape stops a turn and pauses the queue, which can be trimmed and resumed", async () => {
  const app = await launch({
    turns: [{ word: "wait", steps: [{ say: "Waiting." }, { hang: true }] }, { steps: [{ say: "Got it." }] }],
  });
  const queue = app.get("region", "Queue");
  await app.say("wait");
  await app.transcript.shows("Waiting.");
  await app.say("Never mind this.");
  await queue.get("button", "Remove").click();
  await queue.disappears();
  await app.say("But do this.");
  await queue.shows("But do this.");

  await app.press(KEYS.escape);
  await queue.shows("Queue paused");
  await app.click("Resume");
  await app.replied("Got it.");
  expect(await app.prompts()).toEqual([expect.stringMatching(/wait$/), expect.stringMatching(/But do this\.$/)]);
});

test("an agent that ignores Stop can be forced", async () => {
  const app = await launch({ turns: [{ steps: [{ say: "Not listening." }, { hang: "deaf" }] }] });
  await app.say("Begin.");
  await app.transcript.shows("Not listening.");
  await app.transcript.get("status").shows("working");
  await app.click("Stop");
  await app.click("Force stop");
  await app.replied("Not listening.");
});

test("a rejected edit is not made, and is not reported as made", async () => {
  const edit = { edit: { path: "pump.txt", text: "new\n" }, ask: true, denied: [{ say: "Left alone." }] };
  const app = await launch({ turns: [{ steps: [edit] }] });
  await app.say("Edit.");
  await app.sidebar.shows("Needs you");
  await app.click("Reject");
  await app.replied("Left alone.");
  await app.get("button", "1 call denied: Edit pump.txt").appears();
  expect(existsSync(join(app.project, "pump.txt"))).toBe(false);
});

test("neither Shift+Enter nor the Enter that ends a composition sends", async () => {
  const app = await launch({ turns: [{ steps: [{ say: "Got it." }] }] });
  await app.composer.type("one");
  await app.press(KEYS.shift, KEYS.enter);
  await app.composer.type("two");
  // WebDriver has no input method, so this is the order of events that WebKit gives for one.
  await app.composer.evaluate((area) => {
    area.dispatchEvent(new CompositionEvent("compositionend", { bubbles: true }));
    area.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", keyCode: 229, bubbles: true }));
  });
  expect(await app.composer.value()).toBe("one\ntwo");
  await app.press(KEYS.enter);
  await app.replied("Got it.");
  expect(await app.prompts()).toEqual([expect.stringMatching(/one\ntwo$/)]);
});
