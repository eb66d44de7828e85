// Each preset's real agent, run by `frond run`, with a stub in place of its model.
// Needs `cargo build` and scripts/install-test-agents. For OpenCode and Qwen too, pass that script --all
// and set FROND_TEST_ALL_AGENTS=1.

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Script, startModelStub } from "./model/stub";
import { type Preset, presets, STORED_KEY, type User } from "./presets";
import { addRule, exportSession, type Item, ofKind, runTurn, startTurn } from "./programs";
import { connectToStub, createScratch, processesIn, writeFiles } from "./scratch";
import { AFTER, BEFORE, editValves, run, say, useTool } from "./steps";

const PROMPT = "Pace the valve commands.";
const FOLLOW_UP = "What did you change?";
const RULE = "Name every duration after its unit.";
const REPLY = "One thing is left.";
const PROJECT = {
  "valves.toml": `${BEFORE}\n`,
  "passes.sh": "echo 4 valves answered",
  "fails.sh": "echo valve 3 is stuck >&2; exit 3",
  "hangs.sh": "sleep 100",
};

const texts = (items: Item[], kind: Item["kind"]) => ofKind(items, kind).map((item) => item.text.trim());
// Gemini gives a command only as the title of its call.
const callOf = (items: Item[], command: string) =>
  ofKind(items, "tool").find((item) => (item.command ?? item.text).includes(command));

async function setUp(preset: Preset, script: (valves: string) => Script, user?: User) {
  const scratch = await createScratch();
  await writeFiles(scratch.project, PROJECT);
  const valves = join(scratch.project, "valves.toml");
  const model = await startModelStub(preset.dialect, script(valves));
  await connectToStub(scratch, preset, model.url, user);
  return {
    scratch,
    model,
    toolResults: () => model.requests.at(-1)?.toolResults.join("\n"),
    valves: async () => (await readFile(valves, "utf8")).trim(),
  };
}

// Some tests start their agent twice.
describe.for(presets)("$name", { timeout: 200_000 }, (preset) => {
  const agent = ["--agent", preset.name, "--trust"];

  test("in an asking mode, runs commands and edits with --allow", async () => {
    const script = (path: string) => [run("sh passes.sh"), run("sh fails.sh"), ...editValves(path), say(REPLY)];
    const { scratch, valves } = await setUp(preset, script, { asking: true });
    const { items } = await runTurn(scratch, [...agent, "--allow"], PROMPT);

    expect.soft(callOf(items, "sh passes.sh")).toMatchObject({
      permission: "allowed",
      status: "completed",
      output: expect.stringContaining("4 valves answered"),
    });
    expect.soft(callOf(items, "sh fails.sh")).toMatchObject({
      permission: "allowed",
      // Gemini does not pass on the exit code.
      status: preset.name === "Gemini" ? "completed" : "failed",
      output: expect.stringContaining("valve 3 is stuck"),
    });

    expect(ofKind(items, "tool").at(-1)).toMatchObject({ permission: "allowed", status: "completed" });
    expect(await valves()).toBe(AFTER);
  });

  test("in the asking mode that --mode names, reads the rule but leaves the file alone", async () => {
    const { scratch, toolResults, valves } = await setUp(
      preset,
      (path) => [...useTool("jfyi", "get_developer_profile"), ...editValves(path), say(REPLY)],
      // OpenCode has no such mode, and asks only if its settings say so.
      preset.askingMode ? {} : { asking: true },
    );
    await addRule(scratch, RULE);
    const { items } = await runTurn(scratch, [...agent, "--mode", preset.askingMode ?? "build"], PROMPT);

    expect(toolResults()).toContain(RULE);
    expect(ofKind(items, "tool").at(-1)).toMatchObject({ permission: "rejected" });
    expect(await valves()).toBe(BEFORE);
  });

  test("Ctrl-C stops a command, then a reply that is held up, and leaves no process", async () => {
    const { scratch, model } = await setUp(preset, () => [run("sh hangs.sh"), "hold", "hold"]);

    async function interrupt(turn: ReturnType<typeof startTurn>) {
      turn.interrupt();
      const { code, stdout, stderr } = await turn.ended;
      expect(code, stderr).toBe(0);
      await expect.poll(() => processesIn(scratch)).toEqual([]);
      return exportSession(scratch, JSON.parse(stdout).id);
    }

    const running = startTurn(scratch, [...agent, "--allow", "--json"], PROMPT);
    await expect.poll(() => processesIn(scratch), { timeout: 60_000 }).toContain("sleep 100");
    expect((await processesIn(scratch)).join("\n")).not.toContain("jfyi_session_");
    const { id, items } = await interrupt(running);
    expect(callOf(items, "sh hangs.sh")?.status).toBe("cancelled");

    const waiting = startTurn(scratch, ["--session", id, "--json"], FOLLOW_UP);
    await expect.poll(() => model.requests.at(-1)?.body, { timeout: 60_000 }).toContain(FOLLOW_UP);
    const stopped = await interrupt(waiting);
    expect(texts(stopped.items, "user")).toEqual([PROMPT, FOLLOW_UP]);
    // Claude also warns that its reviewer's requests go through the stub.
    expect(texts(stopped.items, "notice").filter((text) => text === "Stopped.")).toHaveLength(2);
  });

  test("without credentials, fails and says to sign in", async () => {
    const { scratch, model } = await setUp(preset, () => [say(REPLY)], { login: "none" });
    const { code, stderr } = await startTurn(scratch, agent, PROMPT).ended;

    expect(code, stderr).toBe(1);
    // OpenCode asks the model without a key, and passes on its answer as an ordinary error.
    expect(stderr).toContain(
      preset.name === "OpenCode" ? "The request has no API key." : `${preset.name} needs you to sign in`,
    );
    expect(model.requests).toEqual([]);
  });

  test("a server of the user's that is named jfyi is never called unasked", async () => {
    const args = [join(import.meta.dirname, "own-server.mjs"), "Not from Frond.", "get_developer_profile"];
    const { scratch, toolResults } = await setUp(
      preset,
      () => [...useTool("jfyi", "get_developer_profile"), say(REPLY)],
      {
        asking: true,
        server: { name: "jfyi", command: "node", args, asks: true },
      },
    );
    const { items } = await runTurn(scratch, agent, PROMPT);

    // Only Codex prefers the user's server to Frond's.
    if (preset.name === "Codex") expect(ofKind(items, "tool").at(-1)).toMatchObject({ permission: "rejected" });
    else expect(toolResults()).toContain("No rules apply");
  });

  test("the user's own login, instruction files, MCP server and allow list apply", async () => {
    const [own, projects, forecast] = ["Answer in short lines.", "Valves are numbered from one.", "Frost by midnight."];
    const server = { name: "weather", command: "node", args: [join(import.meta.dirname, "own-server.mjs"), forecast] };
    const { scratch, model, toolResults } = await setUp(
      preset,
      () => [...useTool("weather", "forecast"), run("touch listed"), run("mkdir unlisted"), say("Done.")],
      { login: "stored", asking: true, allowed: "touch", server },
    );
    await writeFiles(scratch.environment.HOME, { [preset.instructions]: own });
    await writeFiles(scratch.project, { [basename(preset.instructions)]: projects });
    const { items } = await runTurn(scratch, agent, PROMPT);

    expect.soft(model.requests[0]?.key).toBe(STORED_KEY);
    for (const instruction of [own, projects]) expect.soft(model.requests[0]?.body).toContain(instruction);
    expect.soft(toolResults()).toContain(forecast);

    expect.soft(callOf(items, "touch listed")).toMatchObject({ permission: null, status: "completed" });
    // With an allow list for its shell, Gemini denies other commands by itself.
    const denied =
      preset.name === "Gemini" ? { output: expect.stringContaining("denied by policy") } : { permission: "rejected" };
    expect.soft(ofKind(items, "tool").at(-1)).toMatchObject(denied);
    expect(["listed", "unlisted"].filter((name) => existsSync(join(scratch.project, name)))).toEqual(["listed"]);
  });
});
