import { expect, test } from "vitest";
import type { App } from "../support/app";
import { launch } from "../support/browser";
import { KEYS } from "../support/locator";

const turns = [
  { when: "Install", steps: [{ command: "npm install", allowed: [{ say: "Installed." }], denied: [{ hang: true }] }] },
  { when: "Which rules", steps: [{ say: ["~~~", "{{rules}}", "~~~"] }] },
  { when: "Start", steps: [{ say: "Started." }] },
  { steps: [{ say: "Understood." }] },
];

const composerHasFocus = (app: App) => app.composer.evaluate((composer) => composer === document.activeElement);

async function correct(app: App, words: string) {
  await app.say("Start.");
  await app.replied("Started.");
  await app.click("Say what was wrong");
  await app.write(words + KEYS.enter);
  await app.replied("Understood.");
}

test("a denial's reason is typed in peace, reaches the agent, and is a rule after one click", async () => {
  const app = await launch({ turns });
  const [card, offer] = [app.get("article", "Permission request"), app.get("region", "Rule offer")];
  await app.say("Install it.");
  await card.get("button", "Deny and say why").shows("Ctrl 4");
  await app.press(KEYS.control, "4");
  await card.get("textbox", "Reason").appears();
  await app.press(KEYS.escape);
  await card.get("button", "Deny and say why").click();
  await card.get("button", "Cancel").doubleClick(150);
  await card.get("button", "Deny and say why").click();
  await app.write("use ");
  await app.press(KEYS.control, "1");
  await app.write("pnpm");
  expect(await app.received("session/cancel")).toEqual([]);
  await app.press(KEYS.enter);

  await app.replied("Understood.");
  expect((await app.prompts()).at(-1)).toMatch(/use pnpm$/);
  await app.get("note", "Correction").shows("Noted as a correction");
  await offer.shows("Do not run `npm install`: use pnpm");
  await offer.get("list", "Guards").shows("Never run npm install");
  await offer.get("region", "Past matches").shows("Would have stopped ");
  expect(await composerHasFocus(app)).toBe(true);
  expect(await app.composer.value()).toBe("");

  await offer.get("button", "Make a rule").doubleClick(150);
  await app.get("region", "Rule made").shows("every agent in orchard");
  await offer.disappears();
  await app.say("Which rules?");
  await app.replied("- Do not run `npm install`: use pnpm");
  await app.get("button", /^Agent knows 1 rule/).appears();
  await app.say("Install it.");
  await app.get("button", "Allow once").appears();
  expect(await app.transcript.text()).not.toContain("Installed.");
});

test("a reason whose request ends first waits in the composer", async () => {
  const app = await launch({ turns });
  await app.say("Install it.");
  await app.click("Deny and say why");
  await app.write("use pn");
  await app.click("Stop");
  await expect.poll(app.composer.value).toBe("use pn");
});

test("in a small window the form comes into view, and so does the answer to it", async () => {
  const long = (end: string) => [{ say: "A line.\n\n", repeat: 30 }, { say: end }];
  const app = await launch({ turns: [{ when: "Start", steps: long("Started.") }, { steps: long("Understood.") }] });
  const isInView = (button: string) =>
    app.get("button", button).evaluate((element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return document.elementFromPoint(x + width / 2, y + height - 2) === element;
    });
  await app.resize(800, 600);
  await app.say("Start.");
  await app.replied("Started.");
  await app.click("Say what was wrong");
  await expect.poll(() => isInView("Send correction")).toBe(true);
  await app.write("Shorter");
  await app.press(KEYS.enter);
  await app.replied("Understood.");
  await expect.poll(() => isInView("Say what was wrong")).toBe(true);
});

test("an offer is edited to hold everywhere, and the edit outlasts a restart", async () => {
  const app = await launch({ turns });
  const form = app.get("form", "Make a rule");
  await correct(app, "Never run npm");
  await app.click("Edit first");
  await form.get("textbox", "Rule").appears();
  await app.write(" here.");
  await form.get("radio", "Everywhere").click();
  await app.get("radio", "Dark").click();

  await app.restart();
  await form.get("button", "Make a rule").click();
  await app.get("region", "Rule made").shows("every project");
  await app.click("Show in Rules");
  await app.get("region", "Every project").shows("Never run npm here.");
  await app.get("region", "Every project").get("list", "Guards").shows("npm");
});

test("an offer is dismissed or taken without its guard, and a quiet correction is made a rule by hand", async () => {
  const app = await launch({ turns });
  const [offer, correction] = [app.get("region", "Rule offer"), app.get("note", "Correction")];
  await correct(app, "Too long");
  await correction.get("button", "Make a rule…").click();
  expect(await app.get("form", "Make a rule").get("textbox", "Rule").value()).toBe("Too long");
  await app.press(KEYS.escape);
  await app.get("form", "Make a rule").disappears();
  expect(await offer.count()).toBe(0);
  await app.click("Don't count this");
  await correction.disappears();

  await app.say("Always answer in German.");
  await app.click("Dismiss the offer");
  await offer.disappears();
  await app.say("Use pnpm, not npm.");
  await app.click("Without the guard");
  await app.get("region", "Rule made").appears();
  await app.say("Never use npm.");
  await offer.shows("Your rule lacks a guard");
  await app.click("Add the guard");
  await offer.disappears();
  await app.click("Show in Rules");
  await app.get("main").get("list", "Guards").shows("Never run npm");
  expect(await app.get("main").text()).not.toContain("German");
});

test("a message becomes a rule from its menu, and a refused text stays in the form", async () => {
  const app = await launch({ turns });
  const form = app.get("form", "Make a rule");
  const fill = (text: string) =>
    form.get("textbox", "Rule").evaluate((area, value) => {
      Object.assign(area, { value }).dispatchEvent(new Event("input", { bubbles: true }));
    }, text);
  await app.say("Keep commits small.");
  await app.replied("Understood.");
  await app.click("Message menu");
  await app.get("menuitem", "Make a rule…").click();
  expect(await form.get("textbox", "Rule").value()).toBe("Keep commits small.");

  const tooLong = "Small. ".repeat(20_000);
  await fill(tooLong);
  await app.press(KEYS.enter);
  await form.get("alert").appears();
  expect(await form.get("textbox", "Rule").value()).toBe(tooLong);
  await fill("Keep commits small.");
  await app.press(KEYS.enter);
  await app.get("region", "Rule made").appears();
  await app.say("Which rules?");
  await app.replied("- Keep commits small.");
});

test("rules past the budget are counted, and lead to the rules", async () => {
  const app = await launch({ turns });
  await app.sidebar.shows("orchard");
  await app.sidebar.get("button", "Rules").click();
  for (const topic of ["apples", "pears", "plums", "figs", "limes", "dates"]) {
    await app.get("textbox", "Rule").evaluate((field, value) => {
      Object.assign(field, { value }).dispatchEvent(new Event("input", { bubbles: true }));
    }, `${topic} `.repeat(300));
    await app.click("Add rule");
    await app.get("region", "Every project").shows(topic);
  }
  await app.click("New session");
  await expect.poll(app.get("textbox", "Folder").value).toBe(app.project);
  await app.say("Start.");
  await app.click(/^Agent knows .* left out$/);
  await app.get("region", "What the agent was told").get("note").shows("did not fit");
  await app.click("Show in Rules");
  await app.get("region", "Every project").appears();
});

test("with observing off, a reason is still sent but nothing is recorded", async () => {
  const app = await launch({ turns });
  const observing = app.get("switch", "Record turns and corrections");
  await app.say("Start.");
  await app.replied("Started.");
  await app.click("Settings");
  expect(await observing.attribute("aria-checked")).toBe("true");
  await observing.click();
  await app.click(/^Start/);
  await app.say("Install it.");
  await app.click("Deny and say why");
  await app.write(`use pnpm${KEYS.enter}`);
  await app.replied("Understood.");
  expect(await app.get("note", "Correction").count()).toBe(0);
  expect(await app.get("region", "Rule offer").count()).toBe(0);
});
