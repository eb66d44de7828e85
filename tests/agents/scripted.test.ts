// The scripted agent on Frond's real MCP servers. Needs `cargo build`.

import { cp, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { anthropic } from "./model/anthropic";
import { startModelStub } from "./model/stub";
import { addRule, type Item, ofKind, program, runTurn } from "./programs";
import { createScratch, type Scratch } from "./scratch";

const RULE = "No sleeps in tests.";
const SAMPLE_PROJECT = resolve(import.meta.dirname, "../../crates/scripted-agent/tour/greenhouse");

async function addScriptedAgent(scratch: Scratch, args: string[], env: Record<string, string> = {}) {
  const settings = { agent_servers: { Script: { command: program("frond"), args: ["scripted-agent", ...args], env } } };
  await writeFile(join(scratch.environment.FROND_HOME, "settings.json"), JSON.stringify(settings));
}

function lastReply(items: Item[]) {
  return ofKind(items, "agent").at(-1)?.text;
}

test("the tour makes all four cards and reads the real profile, over stdio", async () => {
  const scratch = await createScratch();
  await cp(SAMPLE_PROJECT, scratch.project, { recursive: true });
  await addScriptedAgent(scratch, []);
  const { id } = await runTurn(scratch, ["--agent", "Script"], "Valve 3 sometimes stays shut. Find out why.");
  const send = async (text: string) => (await runTurn(scratch, ["--session", id, "--allow"], text)).items;

  await send("plan");
  await send("I approved the plan");
  expect(ofKind(await send("Capture these flagged facts"), "action")).toMatchObject([
    { state: "pending", type: "task.create" },
    { state: "pending", type: "plan.create", payload: { slug: expect.stringMatching(/\d-pace-valve-commands$/) } },
    { state: "pending", type: "knowledge.flag" },
    { state: "pending", type: "knowledge.review", payload: { name: "valve-command-spacing" } },
  ]);

  expect(lastReply(await send("profile"))).toContain("it has no rules");
  await addRule(scratch, RULE);
  expect(lastReply(await send("profile"))).toContain(RULE);
});

test("a script calls a tool and reads a resource over HTTP, whatever the proxy", async () => {
  const scratch = await createScratch();
  await addRule(scratch, RULE);
  const steps = [
    { mcp: { server: "jfyi", tool: "get_developer_profile" }, as: "profile" },
    { resource: { server: "jfyi", uri: "jfyi://sessions/current/telemetry" }, as: "telemetry" },
    { say: "{{profile}}\n{{telemetry}}" },
  ];
  const script = join(scratch.project, "script.json");
  await writeFile(script, JSON.stringify({ turns: [{ steps }] }));
  const refusingProxy = await startModelStub(anthropic, []);
  await addScriptedAgent(scratch, [script], { HTTP_PROXY: refusingProxy.url });

  const reply = lastReply((await runTurn(scratch, ["--agent", "Script"], "Go.")).items);
  expect(reply).toContain(RULE);
  expect(reply).toContain("alignment_score");
});
