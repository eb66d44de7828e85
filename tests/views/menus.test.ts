import { expect, test } from "vitest";
import type { App } from "../support/app";
import { launch } from "../support/browser";
import { KEYS } from "../support/locator";

const focused = (app: App) =>
  app.composer.evaluate(() => document.activeElement?.ariaLabel ?? document.activeElement?.textContent);

test("a menu and the options work by keyboard, and Escape closes them without stopping the turn", async () => {
  const app = await launch({
    script: { options: [{ id: "fast", name: "Fast", type: "boolean", currentValue: false }] },
    turns: [{ steps: [{ say: "Working." }, { hang: true }] }],
  });
  const expectFocus = (name: string) => expect.poll(() => focused(app)).toBe(name);
  await app.say("Begin.");
  await app.transcript.shows("Working.");

  await app.click("Message menu");
  await expectFocus("Make a rule…");
  await app.press(KEYS.up);
  await expectFocus("Copy");
  await app.press(KEYS.control, "k");
  await app.press(KEYS.escape);
  await expectFocus("Message menu");
  await app.press(KEYS.enter);
  await app.get("menu", "Message menu").appears();
  await app.press(KEYS.tab);
  await app.get("menu").disappears();
  await expectFocus("Message menu");

  // A click outside closes the menu, and does nothing else.
  await app.click("Message menu");
  await app.get("menu").appears();
  await app.get("button", "Stop").clickSpot();
  await app.get("menu").disappears();
  await expectFocus("Message menu");

  // The Enter that picks Delete must not also answer its dialog.
  await app.sidebar.get("button", "Session menu").click();
  await expectFocus("Find in this sessionCtrl F");
  await app.press(KEYS.end);
  await app.press(KEYS.enter);
  await app.get("dialog", "Delete the session?").appears();
  await app.press(KEYS.escape);
  await expectFocus("Session menu");

  await app.click("More options");
  await expectFocus("Fast");
  await app.press(KEYS.escape);
  await app.get("dialog").disappears();
  await expectFocus("More options");

  await app.transcript.get("status").shows("working");
  expect(await app.received("session/cancel")).toEqual([]);
});
