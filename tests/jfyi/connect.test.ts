// The commands of /api/connect, given to each agent's own command line.
// Needs `cargo build` and scripts/install-test-agents.

import { execFile } from "node:child_process";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import type { Step } from "../agents/model/dialect";
import { startModelStub } from "../agents/model/stub";
import { presets } from "../agents/presets";
import { runTurn } from "../agents/programs";
import { connectToStub, createScratch, TARGET } from "../agents/scratch";
import { serve } from "./standalone";

const CLAUDE = join(
  TARGET,
  `test-agents/node_modules/@anthropic-ai/claude-agent-sdk-${process.platform}-${process.arch}`,
);
const RULE = "Name every duration after its unit.";

/** One turn without a terminal, in which the tool may be called. */
const ONE_TURN: Record<string, string> = {
  Claude: "claude --allowedTools mcp__jfyi --print Go.",
  Codex: `codex exec --skip-git-repo-check -c 'mcp_servers.jfyi_profile.default_tools_approval_mode="approve"' Go.`,
  Gemini: "gemini --skip-trust --allowed-tools mcp_jfyi_get_developer_profile --prompt Go.",
};

const readRules = (server: string): Step[] => [
  { kind: "find", server, tool: "get_developer_profile" },
  { kind: "call", server, tool: "get_developer_profile" },
  { kind: "say", text: "Done." },
];

describe.for(presets.filter(({ name }) => name in ONE_TURN))("$name", (preset) => {
  test.for(["stdio", "http"])("reads a rule over %s, and within Frond still gets Frond's server", async (wanted) => {
    const scratch = await createScratch();
    const home = join(scratch.environment.HOME, "another's profile");
    await mkdir(home);
    const jfyi = await serve(home);
    await jfyi.request("POST", "/profile/rules", { text: RULE });
    const added = preset.name === "Codex" ? "jfyi_profile" : "jfyi";
    const model = await startModelStub(preset.dialect, [...readRules(added), ...readRules("jfyi")]);
    const lastResult = () => model.requests.at(-1)?.toolResults.at(-1);
    await connectToStub(scratch, preset, model.url, { inTerminal: true });

    const snippets = (await jfyi.get("/connect")) as { agent: string; transport: string; snippet: string }[];
    const found = snippets.find(({ agent, transport }) => agent.startsWith(preset.name) && transport === wanted);
    const script = `${found?.snippet.replace("YOUR_TOKEN", jfyi.agent)}\n${ONE_TURN[preset.name]} </dev/null`;
    const env = { ...scratch.environment, PATH: `${CLAUDE}:${scratch.environment.PATH}` };
    await promisify(execFile)("sh", ["-ec", script], { cwd: scratch.project, env, timeout: 90_000 });
    expect(lastResult()).toContain(RULE);

    await runTurn(scratch, ["--agent", preset.name, "--trust"], "Go.");
    expect(lastResult()).toContain("No rules apply");
  });
});
