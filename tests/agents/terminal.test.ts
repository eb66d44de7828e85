// Real agents in a terminal, with Frond's hook in their own settings and no Frond running. Needs what presets.test.ts needs.

import { readdir } from "node:fs/promises";
import { expect, test } from "vitest";
import { type Script, startModelStub } from "./model/stub";
import { type Preset, presetNamed, presets } from "./presets";
import { run as runProgram, runTurn } from "./programs";
import { connectToStub, createScratch } from "./scratch";
import { run, say } from "./steps";
import { CLAUDE, inTerminal, ONE_TURN, PROMPT } from "./terminal";

const DENIED = "Make folders with the scaffold script.";
const ASKED = "Ask before you touch a file.";

async function setUp(preset: Preset, script: Script) {
  const scratch = await createScratch();
  const model = await startModelStub(preset.dialect, script);
  await connectToStub(scratch, preset, model.url, { inTerminal: true });
  const rules = (...args: string[]) => runProgram(scratch, "frond", ["rules", "--dir", scratch.project, ...args]);
  await rules("add", DENIED, "--command", "mkdir");
  await rules("add", ASKED, "--command", "touch", "--effect", "ask");
  await runProgram(scratch, "frond", ["hooks", "install", "--yes", preset.name]);
  async function stops() {
    const listed: { text: string; stops: number }[] = JSON.parse(await rules("--json"));
    return listed.find((rule) => rule.text === DENIED)?.stops;
  }
  return { scratch, model, rules, stops };
}

test.for(presets)("$name in a terminal is told the rules and stopped by them", async (preset) => {
  const commands = ["true && mkdir denied", "touch asked", "mkfifo free"];
  const { scratch, model, stops } = await setUp(preset, [...commands.map((it) => run(it, true)), say("Done.")]);
  await inTerminal(scratch, ONE_TURN[preset.name] ?? []);

  for (const rule of [DENIED, ASKED]) expect(model.requests[0]?.body).toContain(rule);
  expect(model.requests.at(-1)?.toolResults[0]).toContain(DENIED);
  expect(await readdir(scratch.project)).toEqual(["free"]);
  expect(await stops()).toBe(1);
});

test("an allow guard spares Claude's question, and Claude's own deny rule still holds", async () => {
  const commands = ["truncate -s 0 allowed", "truncate -s 1 denied", "mkfifo unguarded"];
  const { scratch, rules } = await setUp(presetNamed("Claude"), [...commands.map((it) => run(it)), say("Done.")]);
  await rules("add", "Empty files freely.", "--command", "truncate", "--effect", "allow");
  await inTerminal(scratch, [
    CLAUDE,
    "--disallowedTools",
    "Bash(truncate -s 1 *)",
    "--permission-mode",
    "default",
    "-p",
  ]);
  expect(await readdir(scratch.project)).toEqual(["allowed"]);
});

test("inside Frond, Claude with the terminal's hook is told once and its stop counts once", async () => {
  const { scratch, model, stops } = await setUp(presetNamed("Claude"), [run("mkdir denied"), say("Done.")]);
  await runTurn(scratch, ["--agent", "Claude", "--allow"], PROMPT);

  expect(model.requests[0]?.body.split(DENIED)).toHaveLength(2);
  expect(await readdir(scratch.project)).not.toContain("denied");
  expect(await stops()).toBe(1);
});
