// Each preset's real agent, run by `frond run`, with a stub in place of its model.
// Needs `cargo build` and scripts/install-test-agents.

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { Step } from "./model/dialect";
import { startModelStub } from "./model/stub";
import { type Preset, presets } from "./presets";
import { addRule, ofKind, runTurn } from "./programs";
import { connectToStub, createScratch } from "./scratch";

const PROMPT = "Pace the valve commands.";
const RULE = "Name every duration after its unit.";
const PROFILE_TOOL = { server: "jfyi", tool: "get_developer_profile" };
const BEFORE = "gap_ms = 0";
const AFTER = "gap_ms = 50";
const TASK = { title: "Measure the gap on the real board" };
const REPLY = `One thing is left.\n\n<fyllo-action type="task.create">\n${JSON.stringify(TASK)}\n</fyllo-action>\n`;

/** The model reads the profile, edits a file and proposes a task. */
async function playTurn(preset: Preset, options: string[]) {
  const scratch = await createScratch();
  const path = join(scratch.project, "valves.toml");
  await writeFile(path, `${BEFORE}\n`);
  await addRule(scratch, RULE);
  const steps: Step[] = [
    { kind: "find", ...PROFILE_TOOL },
    { kind: "call", ...PROFILE_TOOL },
    { kind: "read", path },
    { kind: "edit", path, from: BEFORE, to: AFTER },
    { kind: "say", text: REPLY },
  ];
  const model = await startModelStub(preset.dialect, steps);
  await connectToStub(scratch, preset, model.url);
  const { items } = await runTurn(scratch, ["--agent", preset.name, ...options], PROMPT);
  return {
    items,
    firstRequest: model.requests[0]?.body,
    toolResults: model.requests.at(-1)?.toolResults.join("\n"),
    file: (await readFile(path, "utf8")).trim(),
  };
}

describe.for(presets)("$name", (preset) => {
  test("gets the contract, reads a rule, edits with permission and makes a card", async () => {
    const { items, firstRequest, toolResults, file } = await playTurn(preset, ["--allow"]);

    // Later requests would also hold any tag that the model itself wrote.
    expect(firstRequest).toContain("fyllo-action");
    expect(ofKind(items, "user")).toMatchObject([{ text: PROMPT }]);

    // Frond also sends the rules with the contract, so only a tool result shows that JFYI was asked.
    expect(toolResults).toContain(RULE);

    expect(ofKind(items, "tool").at(-1)).toMatchObject({ permission: "allowed", status: "completed" });
    expect(file).toBe(AFTER);

    expect(ofKind(items, "agent").map((item) => item.text.trim())).toEqual(["One thing is left."]);
    expect(ofKind(items, "action")).toMatchObject([{ type: "task.create", state: "pending", payload: TASK }]);
  });

  test("without --allow, reads the rule but leaves the file alone", async () => {
    const { items, toolResults, file } = await playTurn(preset, []);

    expect(toolResults).toContain(RULE);
    expect(ofKind(items, "tool").at(-1)).toMatchObject({ permission: "rejected" });
    expect(file).toBe(BEFORE);
  });
});
