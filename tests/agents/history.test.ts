// Each real agent writes a session in its own terminal mode, and Frond imports and continues it. Needs what presets.test.ts needs.

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startModelStub } from "./model/stub";
import { presets } from "./presets";
import { exportSession, ofKind, run as runProgram, runTurn } from "./programs";
import { connectToStub, createScratch } from "./scratch";
import { BEFORE, editValves, run, say } from "./steps";
import { CLAUDE, inTerminal, ONE_TURN, PROMPT } from "./terminal";

/** What each agent's one-turn command needs in order to go on with a session. */
const RESUMING: Record<string, (id: string, command: string[]) => string[]> = {
  Codex: (id, command) => [...command, "resume", id],
  OpenCode: (id, command) => [...command, "--session", id],
};
const withResume = (id: string, [program = "", ...args]: string[]) => [program, "--resume", id, ...args];

test.for(presets)("a session of $name from the terminal is imported, and goes on in both", async (preset) => {
  const scratch = await createScratch();
  const valves = join(scratch.project, "valves.toml");
  await writeFile(valves, `${BEFORE}\n`);
  const first = [...editValves(valves), run("echo leak; exit 3", true), say("The gap is wider.")];
  const model = await startModelStub(preset.dialect, [...first, say("Fifty."), say("Still fifty."), say("Own.")]);
  await connectToStub(scratch, preset, model.url, { inTerminal: true });
  const mayEdit = [CLAUDE, "--allowedTools", "Bash,Edit", "--permission-mode", "default", "-p"];
  const command = preset.name === "Claude" ? mayEdit : (ONE_TURN[preset.name] ?? []);
  const frond = async (...args: string[]) => JSON.parse(await runProgram(scratch, "frond", [...args, "--json"]));

  await inTerminal(scratch, command);
  expect(await frond("import")).toMatchObject({ agents: { [preset.name]: 1 }, problems: [], unknownRecords: {} });
  const [{ id, dir }] = await frond("sessions");
  const { items } = await exportSession(scratch, id);
  expect(dir).toBe(scratch.project);
  expect(ofKind(items, "user").map(({ text }) => text)).toEqual([expect.stringMatching(`^"?${PROMPT}"?$`)]);
  expect(ofKind(items, "tool").slice(-2)).toMatchObject([
    { text: "Edit valves.toml", status: "completed" },
    { command: "echo leak; exit 3", output: expect.stringMatching(/^leak\s*$/), status: "failed" },
  ]);

  await runProgram(scratch, "frond", ["rules", "add", "--everywhere", "Water at dawn."]);
  await runTurn(scratch, ["--session", id, "--trust"], "How wide?");
  const request = model.requests.at(-1);
  for (const part of [PROMPT, "The gap is wider.", "Water at dawn."]) expect(request?.body).toContain(part);
  // A recap has no results of tools, so this is the agent's own memory.
  expect(request?.toolResults.join()).toContain("leak");
  expect(await frond("import")).toMatchObject({ imported: 0, updated: 0, problems: [] });

  const { terminalCommand } = await frond("export", id);
  await inTerminal(scratch, (RESUMING[preset.name] ?? withResume)(terminalCommand.split(" ").at(-1), command));
  expect(model.requests.at(-1)?.body).toContain("How wide?");
  await runTurn(scratch, ["--agent", preset.name], "A session of Frond's own.");
  expect(await frond("import")).toMatchObject({ imported: 0, updated: 1, prompts: 1, problems: [] });
  const replies = ofKind((await exportSession(scratch, id)).items, "agent");
  expect(replies.map(({ text }) => text.trim())).toEqual(["The gap is wider.", "Fifty.", "Still fifty."]);

  // Another data folder has no note of which sessions Frond ran.
  scratch.environment.FROND_HOME += "-second";
  expect(await frond("import")).toMatchObject({ imported: 1, leftOut: 1 });
  expect(JSON.stringify(await exportSession(scratch, (await frond("sessions"))[0].id))).not.toContain("frond-context");
});
