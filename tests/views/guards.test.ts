import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Turn } from "../support/app";
import { launch } from "../support/browser";
import { KEYS } from "../support/locator";

const PNPM = "Do not run `npm install`: we use pnpm here";
const LINES = Array.from({ length: 80 }, (_, index) => `const line${index + 1} = 0;`);
const source = (changed: Record<number, string>) => LINES.map((line, at) => `${changed[at + 1] ?? line}\n`).join("");
const TIDY = { 2: "const tidy = true;" };

const unasked = (command: string) => ({ command, ask: false });
const read = { tool: { title: "Read package.json", kind: "read", path: "package.json" } };
/** A file that a script wrote, which no hook hears of. */
const script = { tool: { title: "node fix.js", kind: "execute", command: "node fix.js" } };

const turns: Turn[] = [
  { when: "I allow this once", steps: [{ ...unasked("cd web && npm i zod"), allowed: [{ say: "It ran." }] }] },
  { when: "broke my rules", steps: [{ say: "I will mend it." }] },
  { word: "zod", steps: [read, unasked("cd web && npm i zod"), unasked("pnpm add zod"), { say: "Used pnpm." }] },
  { word: "insist", steps: [unasked("npm i a"), unasked("npm i a"), unasked("npm i a"), { hang: true }] },
  { word: "migrate", steps: [{ edit: { path: "migrations/1.sql", text: "" }, denied: [{ say: "Left alone." }] }] },
  {
    word: "test",
    steps: [
      { command: "cargo test valve", denied: [{ stop: "end_turn" }, { hang: true }] },
      { command: "cargo test valve --release", allowed: [{ say: "Tested twice." }] },
    ],
  },
  {
    word: "debug",
    steps: [
      { say: "Debugging." },
      script,
      { waitFor: "go" },
      { tool: { title: "npm ci", kind: "execute", command: "npm ci" } },
    ],
  },
  { word: "build", steps: [{ edit: { path: "lib.rs", text: "fn main() {}\n" } }] },
  { steps: [{ say: "Going on." }] },
];

test("guards stop, ask, allow and check, and what they find afterwards is undone, kept or sent back", async () => {
  const app = await launch({ turns, script: { hooks: true }, repository: true });
  await app.resize(1360, 860);
  const addRule = (...args: string[]) =>
    execFileSync(app.scripted.command, ["rules", "add", ...args], {
      cwd: app.project,
      env: { FROND_HOME: app.home, PATH: "/usr/bin:/bin" },
    });
  addRule(PNPM, "--command", "npm install|i|ci");
  addRule("Ask before changing migrations", "--path", "migrations/**", "--effect", "ask");
  addRule("Leave no `console.log` behind", "--code", "console\\.log");
  addRule("The code must build", "--run", "echo Compiling; sleep 600", "--files", "*.rs");
  await app.saveOutside("app.ts", source({}));
  const card = app.get("article", "Permission request");
  const leads = () => card.evaluate((element) => element.querySelector(".primary") !== null);

  const stop = app.get("note", "Stopped call");
  await app.say("zod");
  await app.replied("Used pnpm.");
  await stop.shows("we use pnpm here");
  expect(await app.transcript.text()).not.toContain("failed");
  await stop.get("button", "Stopped npm i zod").click();
  await stop.shows("npm install|i|ci");
  expect(await app.findings()).toEqual([]);
  await stop.get("button", "Allow once").click();
  await app.replied("It ran.");
  await stop.shows("Allowed once");
  await app.click(/^Ran cd web/);
  await app.click("cd web && npm i zod");
  await app.transcript.shows("Allowed once, despite your rule");

  await app.say("migrate");
  await card.shows("Ask before changing migrations");
  await app.click("Don't allow");
  await app.replied("Left alone.");
  expect(existsSync(join(app.project, "migrations"))).toBe(false);

  await app.say("test");
  await expect.poll(leads).toBe(true);
  await app.click("Reject");
  await app.replied("Denied: cargo test valve");
  await app.say("test");
  await card.shows("You denied this before");
  expect(await leads()).toBe(false);
  await app.click("Always allow, for every agent");
  await app.press(KEYS.escape);
  await app.click("Always allow, for every agent");
  await card.get("group", "Always allow").shows("cargo test");
  expect(await app.findings()).toEqual([]);
  await app.click("Allow from now on");
  await app.replied("Tested twice.");
  await app.click("Ran 2 commands");
  await app.click("cargo test valve --release");
  await app.transcript.shows("Allowed by your rule");

  await app.say("insist");
  await app.replied("so Frond paused it");
  await app.click("Go on");
  await app.replied("Going on.");

  await app.say("build");
  await app.get("note", "Check").shows("Compiling");
  await app.click("Stop check");
  await app.replied("Check stopped");

  await app.say("debug");
  await app.transcript.shows("Ran node fix.js");
  await app.saveOutside("app.ts", source({ ...TIDY, 70: "console.log(line1);" }));
  await app.saveOutside("more.ts", "console.log(2);\n");
  await app.saveOutside("go", "");
  const summary = app.get("group", "Broken rules");
  await summary.shows("2 rules broken");
  await summary.get("button", "app.ts:70").click();
  const review = app.get("region", "Changes");
  const breach = (file: string) => review.get("article", file).get("note", "Broken rule");
  const lineAbove = (note: HTMLElement) => note.parentElement?.previousElementSibling?.textContent;
  expect(await breach("app.ts").evaluate(lineAbove)).toBe("console.log(line1);");
  expect(await app.findings()).toEqual([]);
  await breach("app.ts").get("button", "Undo hunk").click();
  await breach("app.ts").shows("Undone");
  expect(await readFile(join(app.project, "app.ts"), "utf8")).toBe(source(TIDY));
  await review.get("note", "Broken rule").first().shows("npm ci");
  await review.get("button", "Keep").first().click();
  await summary.shows("Kept");
  await breach("more.ts").get("button", "Send back to fix").click();
  await app.replied("I will mend it.");
  const sentBack = (await app.prompts()).at(-1)?.split("broke my rules")[1];
  expect(sentBack).toContain("more.ts");
  expect(sentBack).not.toContain("npm ci");

  await breach("app.ts")
    .get("button", /^Leave no/)
    .click();
  await app.get("region", "Enforcement of the rule").appears();
  expect(await app.get("alert").count()).toBe(0);
});
