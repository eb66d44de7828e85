import { expect, test } from "vitest";
import type { App } from "../support/app";
import { launch } from "../support/browser";
import { KEYS } from "../support/locator";

const QUERIES: [typed: string, message: string][] = [
  ["don't", "I don't know."],
  ["src/a.rs", "See src/a.rs first."],
  ["pve-01", "The host is pve-01."],
  ["AND", "Both x AND y."],
  ['"', 'A lone " mark.'],
  ["阀门", "阀门坏了"],
];

const read = { tool: { title: "Read", kind: "read" } };
const filler = (count: number) => Array.from({ length: count }, (_, step) => [read, { say: `Step ${step}.` }]).flat();

/** Waits until `text` is on screen, and not merely mounted. */
const comesIntoSight = (app: App, text: string) =>
  expect
    .poll(() =>
      app.transcript.evaluate((log, wanted) => {
        const frame = log.getBoundingClientRect();
        return [...log.querySelectorAll("*")].some((element) => {
          const { top, bottom } = element.getBoundingClientRect();
          return element.textContent?.trim() === wanted && bottom > frame.top && top < frame.bottom;
        });
      }, text),
    )
    .toBe(true);

async function search(app: App, text: string) {
  await app.press(KEYS.control, "k");
  await app.get("combobox", "Search").type(text);
}

test("search takes what is typed literally, and jumps to a message deep in a long session", async () => {
  const steps = QUERIES.flatMap(([, say]) => [...filler(25), read, { say }]);
  const app = await launch({ turns: [{ steps: [...steps, ...filler(100), read, { say: "Finished." }] }] });
  await app.say("Go.");
  await app.replied("Finished.");
  await app.press(KEYS.control, "n");

  for (const [typed, message] of QUERIES) {
    await search(app, typed);
    await app.get("listbox", "Results").shows(message);
    // "AND" also finds the command "Commit and merge".
    expect(await app.get("option", /^(?!Commit)/).count()).toBe(1);
    await app.get("option", /^(?!Commit)/).click();
    await comesIntoSight(app, message);
  }
  await search(app, "no such words");
  await app.get("dialog", "Search").shows("Nothing matches");
});

test("find and the list of prompts jump within the session, and Escape leaves the turn running", async () => {
  const valves = [{ say: "One valve." }, ...filler(60), read, { say: "Two valves." }, ...filler(60)];
  const app = await launch({
    turns: [{ when: "Wait", steps: [{ say: "Waiting." }, { hang: true }] }, { steps: valves }],
  });
  await app.say("Look around.");
  await app.replied("Step 59.");
  await app.say("Wait here.");
  await app.transcript.shows("Waiting.");

  const find = app.get("region", "Find");
  await app.press(KEYS.control, "f");
  await find.get("textbox").type("valve");
  await find.shows("1 of 2");
  await comesIntoSight(app, "One valve.");
  await app.press(KEYS.enter);
  await find.shows("2 of 2");
  await comesIntoSight(app, "Two valves.");
  await app.click("Previous match");
  await comesIntoSight(app, "One valve.");
  await app.press(KEYS.escape);
  await find.disappears();

  for (const prompt of ["Wait here.", "Look around."]) {
    await app.press(KEYS.control, "p");
    await app.get("option", prompt).click();
    await comesIntoSight(app, prompt);
  }
  await search(app, "valve");
  await app.press(KEYS.escape);
  await app.get("dialog").disappears();
  await app.sidebar.shows("working");
  expect(await app.received("session/cancel")).toEqual([]);
});

test("the palette runs commands and opens sessions by title", async () => {
  const app = await launch({ turns: [{ steps: [{ say: "Done." }] }] });
  await app.say("Prune the pears");
  await app.replied("Done.");

  await search(app, `pin${KEYS.enter}`);
  await app.sidebar.shows("Pinned");
  await search(app, `theme${KEYS.down}${KEYS.enter}`);
  await expect.poll(() => app.sidebar.evaluate(() => document.documentElement.dataset.theme)).toBe("dark");
  await search(app, `tasks${KEYS.enter}`);
  await app.get("heading", "Tasks").appears();
  await app.click("Search");
  await app.get("option", /^New session/).shows("Ctrl N");
  await app.write(`pears prune${KEYS.enter}`);
  await app.transcript.shows("Done.");
});
