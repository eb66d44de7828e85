// Correct once, and it does not happen again: the real Claude and Codex agents in the real window,
// each with a stub in place of its model. Needs `cargo build` and scripts/install-test-agents.

import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type App, launch } from "../support/app";
import { KEYS } from "../support/locator";
import { type Script, startModelStub } from "./model/stub";
import { createProject, WITH_NPM, WITH_PNPM } from "./packages";
import { presetNamed } from "./presets";
import { run as runProgram } from "./programs";
import { connectToStub, createScratch, type Scratch, writeFiles } from "./scratch";
import { run, say } from "./steps";
import { inTerminal, ONE_TURN } from "./terminal";

const REASON = "use pnpm";
const RULE = /<jfyi:developer-profile[^<]*- Do not run `npm install`: use pnpm/;

async function modelOf(agent: string, scratch: Scratch, script: Script) {
  const preset = presetNamed(agent);
  const model = await startModelStub(preset.dialect, script);
  await connectToStub(scratch, preset, model.url, { asking: true });
  const last = () => model.requests.at(-1);
  return { lastRequest: () => last()?.body, toolResults: () => last()?.toolResults ?? [] };
}

async function startSession(app: App, { project }: Scratch, agent: string, message: string) {
  await app.click("New session");
  await expect.poll(app.get("textbox", "Folder").value).toBe(project);
  await app.get("combobox", "Agent").evaluate((select, value) => {
    Object.assign(select, { value }).dispatchEvent(new Event("change"));
  }, agent);
  await app.say(message);
}

test("one correction of Claude stops Codex with full access, and Claude in a terminal", {
  timeout: 240_000,
}, async () => {
  const { scratch, ran } = await createProject();
  const agreement = say("I will use that.");
  const retry = [run(WITH_NPM, true), run(WITH_PNPM, true), say("Added with pnpm.")];
  await modelOf("Claude", scratch, [run("cd web && npm install"), agreement, agreement]);
  const codex = await modelOf("Codex", scratch, retry);
  const environment = { ...scratch.environment, INITIAL_AGENT_MODE: "agent-full-access" };
  const app = await launch({ environment, args: [scratch.project, "--agent", "Claude"] });
  await app.say("Install the packages.");
  await app.click("Deny and say why");
  await app.write(`we use pnpm here${KEYS.enter}`);
  await app.replied("I will use that.");
  await app.get("region", "Rule offer").shows("Would have stopped the only call");
  await app.screenshot("story-offer");
  await app.click("Make a rule");
  await app.get("region", "Rule made").appears();

  const rule = "Do not run `npm install`: we use pnpm here";
  await startSession(app, scratch, "Codex", "Add zod.");
  await app.replied("Added with pnpm.");
  await app.get("note", "Stopped call").shows("we use pnpm here");
  await app.screenshot("story-stop");
  expect(codex.toolResults()[0]).toContain(rule);
  expect(await ran()).toEqual(["pnpm add zod"]);

  await app.kill();
  const claude = await modelOf("Claude", scratch, retry);
  await runProgram(scratch, "frond", ["hooks", "install", "--yes", "claude"]);
  await inTerminal(scratch, ONE_TURN.Claude ?? []);
  expect(claude.toolResults()[0]).toContain(rule);
  expect(await ran()).toEqual(["pnpm add zod", "pnpm add zod"]);

  await app.open();
  await app.click("Rules");
  await app.click("Stopped 2 times");
  await app.get("region", "Enforcement of the rule").shows("Stopped before it runs");
  await app.screenshot("story-rules");
});

test("what Claude was told once reaches Codex, in an open session and a new one", { timeout: 240_000 }, async () => {
  const scratch = await createScratch();
  // Claude may ask its model once between the rejection and the cancel that follows it.
  const agreement = say("I will use that.");
  const claude = await modelOf("Claude", scratch, [run("npm install"), agreement, agreement]);
  const codex = await modelOf("Codex", scratch, [say("Ready."), say("Added."), say("Upgraded."), say("Sorry.")]);
  const app = await launch({ environment: scratch.environment, args: [scratch.project, "--agent", "Codex"] });
  await app.say("Look around.");
  await app.replied("Ready.");
  expect(codex.lastRequest()).not.toContain(REASON);

  await startSession(app, scratch, "Claude", "Install the packages.");
  await app.get("article", "Permission request").shows("npm install");
  await app.screenshot("story-request");
  await app.click("Deny and say why");
  await app.write(REASON + KEYS.enter);
  await expect.poll(claude.lastRequest).toContain(REASON);
  await app.replied("I will use that.");
  expect(claude.lastRequest()).not.toMatch(RULE);
  expect(await readdir(scratch.project)).not.toContain("package-lock.json");
  await app.click("Make a rule");
  await app.get("region", "Rule made").appears();

  await app.sidebar.get("button", /Codex/).click();
  await app.transcript.shows("Ready.");
  await app.say("Add a date library.");
  await app.replied("Added.");
  expect(codex.lastRequest()).toMatch(RULE);

  await startSession(app, scratch, "Codex", "Upgrade the packages.");
  await app.replied("Upgraded.");
  expect(codex.lastRequest()).not.toContain("Add a date library.");
  expect(codex.lastRequest()).toMatch(RULE);

  await app.click("Say what was wrong");
  await app.write(`Please ${REASON}${KEYS.enter}`);
  await app.replied("Sorry.");
  await app.click("Rules");
  await app.click(/^History/);
  const history = app.get("region", "History of the rule");
  // Claude's session has had no message since the rule was made.
  for (const count of ["1 similar correction before", "1 after", "Given to 2 sessions"]) await history.shows(count);
  expect(
    (await history.text())
      .split("Sessions")
      .at(-1)
      ?.match(/Claude|Codex/g),
  ).toEqual(["Codex", "Codex"]);
  await app.screenshot("story-effect");
});

test.for([
  { agent: "Claude", allow: "Yes" },
  { agent: "Codex", allow: /^Yes, proceed/ },
])("what a command of $agent changed is reviewed and undone, and the agent is told", async ({ agent, allow }) => {
  const scratch = await createScratch();
  const before = "gap_ms = 0\r\n";
  await writeFiles(scratch.project, { "valves.toml": before, "pace.sh": "sed -i s/0/50/ valves.toml" });
  const valves = () => readFile(join(scratch.project, "valves.toml"), "utf8");
  const model = await modelOf(agent, scratch, [run("sh pace.sh"), say("Paced."), say("Noted.")]);
  const app = await launch({ environment: scratch.environment, args: [scratch.project, "--agent", agent] });
  await app.say("Pace the commands.");
  await app.get("article", "Permission request").get("button", allow).click();
  await app.replied("Paced.");
  expect(await valves()).toBe("gap_ms = 50\r\n");
  expect(model.lastRequest()).not.toContain("valves.toml");

  await app.click("Review");
  await app.get("region", "Changes").shows("gap_ms = 50");
  await app.transcript.get("button", "Undo").click();
  await app.get("dialog", "Undo anyway?").get("button", "Undo anyway").click();
  await expect.poll(valves).toBe(before);
  await app.say("Go on.");
  await app.replied("Noted.");
  expect(model.lastRequest()).toContain("valves.toml");
});
