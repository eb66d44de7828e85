// The ways of the real Gemini agent, with a stub in place of its model. Needs what presets.test.ts needs.

import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gemini, stream } from "./model/gemini";
import { type Script, startModelStub } from "./model/stub";
import { presetNamed } from "./presets";
import { addRule, ofKind, runTurn, startTurn } from "./programs";
import { connectToStub, createScratch, writeFiles } from "./scratch";
import { say, useTool } from "./steps";

const AGENT = ["--agent", "Gemini"];
const RULE = "Name every duration after its unit.";

async function setUp(script: Script) {
  const scratch = await createScratch();
  const model = await startModelStub(gemini, script);
  await connectToStub(scratch, presetNamed("Gemini"), model.url);
  return { scratch, model };
}

test("without --trust it says what is missing, reads a linked file, and shows a retried reply once", async () => {
  const brokenOff = stream([{ text: "The gap is" }, {}]).slice(0, 1);
  const { scratch, model } = await setUp([brokenOff, say("The gap is zero.")]);
  await writeFiles(scratch.project, { "my notes/vanne été.txt": "Valve 3 sticks." });
  const { code, stdout, stderr } = await startTurn(scratch, [...AGENT, "--json"], 'See @"my notes/vanne été.txt"')
    .ended;

  expect(code, stderr).toBe(0);
  expect(stderr).toMatch(/none of Frond's tools.*--trust/);
  expect(model.requests[0]?.body).not.toContain("mcp_frond_");
  expect(model.requests[0]?.body).toContain("Valve 3 sticks.");
  expect(ofKind(JSON.parse(stdout).items, "agent")).toMatchObject([{ text: "The gap is zero." }]);
});

test("in Plan mode it reads the rules and makes a plan", async () => {
  const { scratch, model } = await setUp([
    ...useTool("jfyi", "get_developer_profile"),
    ...useTool("frond", "create-plan", { slug: "pace", goal: "Pace the valves." }),
    say("Planned."),
  ]);
  await addRule(scratch, RULE);
  await runTurn(scratch, [...AGENT, "--trust", "--mode", "plan"], "Make a plan.");

  expect(model.requests.at(-1)?.toolResults[0]).toContain(RULE);
  expect(await readdir(join(scratch.project, ".frond/plans"))).toEqual([expect.stringMatching(/-pace\.md$/)]);
});

test("after its context has shrunk it is told the rules again", async () => {
  const { scratch, model } = await setUp([
    stream([{ functionCall: { name: "list_directory", args: { dir_path: "." } } }], 400_000),
    stream([{ text: "Looked." }], 20_000),
    say("Noted."),
  ]);
  await addRule(scratch, RULE);
  const { id } = await runTurn(scratch, [...AGENT, "--trust"], "Look around.");
  await runTurn(scratch, ["--session", id], "Go on.");

  const message = JSON.stringify(JSON.parse(model.requests.at(-1)?.body ?? "").contents.at(-1));
  for (const told of ["fyllo-action", RULE, "Go on."]) expect(message).toContain(told);
});
