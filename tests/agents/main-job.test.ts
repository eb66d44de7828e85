// Frond's main job in the real window, with each real agent as it ships and a stub in place of its model.
// Needs what presets.test.ts needs.

import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { launch, tag } from "../support/app";
import { startModelStub } from "./model/stub";
import { presets } from "./presets";
import { addRule } from "./programs";
import { connectToStub, createScratch, writeFiles } from "./scratch";
import { AFTER, BEFORE, editValves, say, useTool } from "./steps";

const PROMPT = "Pace the valve commands.";
const RULE = "Name every duration after its unit.";
const TASK = "Measure the gap on the real board";

test.for(presets)(
  "$name gets the rules and tools, makes an edit and a card, and remembers",
  { timeout: 240_000 },
  async (preset) => {
    const scratch = await createScratch();
    await writeFiles(scratch.project, { "valves.toml": `${BEFORE}\n` });
    const path = join(scratch.project, "valves.toml");
    const valves = async () => (await readFile(path, "utf8")).trim();
    const model = await startModelStub(preset.dialect, [
      ...useTool("jfyi", "get_developer_profile"),
      ...useTool("frond", "create-plan", { slug: "pace", goal: PROMPT, body: "Raise the gap." }),
      ...editValves(path),
      say(`${tag("task.create", { title: TASK })}One thing is left.`),
      say("The gap."),
    ]);
    const toolResults = () => model.requests.at(-1)?.toolResults.join("\n");
    await connectToStub(scratch, preset, model.url);
    await addRule(scratch, RULE);

    const app = await launch({ environment: scratch.environment, args: [scratch.project, "--agent", preset.name] });
    await app.say(PROMPT);
    if (preset.name === "Gemini") {
      await expect.poll(app.transcript.text, { timeout: 90_000 }).toContain("May Gemini trust");
      await app.screenshot("gemini-trust");
      await app.click("Trust this project");
      await app.get("article", "Permission request").get("button", "Allow").click();
    }
    await expect.poll(() => model.requests.length, { timeout: 90_000 }).toBeGreaterThan(0);
    await app.replied("One thing is left.");

    // Later requests also hold the model's own tag, and the rule as a tool's result.
    for (const told of ["fyllo-action", RULE]) expect(model.requests[0]?.body).toContain(told);
    expect(toolResults()).toContain(RULE);
    expect(await readdir(join(scratch.project, ".frond/plans"))).toEqual([expect.stringMatching(/-pace\.md$/)]);
    await app.transcript.get("article", /task/i).shows(TASK);
    expect(await valves()).toBe(AFTER);
    await app.screenshot(`main-job-${preset.name}`);
    await app.transcript.get("button", "Undo").click();
    await expect.poll(valves).toBe(BEFORE);

    await app.restart();
    await app.transcript.shows("One thing is left.");
    await app.say("What did you change?");
    await expect.poll(() => model.requests.at(-1)?.body, { timeout: 90_000 }).toContain("What did you change?");
    await app.replied("The gap.");
    expect(model.requests.at(-1)?.body).toContain(PROMPT);
    // A recap would be text: tool results come only from the agent's own history.
    expect(toolResults()).toMatch(/slug: [\d-]+pace/);
  },
);
