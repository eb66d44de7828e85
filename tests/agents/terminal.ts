import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect } from "vitest";
import { type Scratch, TARGET } from "./scratch";

export const PROMPT = "Set up the project.";

export const CLAUDE = join(
  TARGET,
  `test-agents/node_modules/@anthropic-ai/claude-agent-sdk-${process.platform}-${process.arch}/claude`,
);

/** One turn of each agent's own program, which may run any command without asking. */
export const ONE_TURN: Record<string, string[]> = {
  Claude: [CLAUDE, "--allowedTools", "Bash", "--permission-mode", "default", "-p"],
  // A user trusts the hook in a dialog, which `exec` does not have.
  Codex: ["codex", "exec", "--skip-git-repo-check", "--sandbox=danger-full-access", "--dangerously-bypass-hook-trust"],
  Gemini: ["gemini", "--skip-trust", "--yolo", "-p"],
  OpenCode: ["opencode", "run"],
  Qwen: ["qwen", "--yolo", "-p"],
};

/** The terminal lacks FROND_HOME, so the hook has to carry it. */
export async function inTerminal({ project, environment }: Scratch, [command = "", ...args]: string[]) {
  const env = { ...environment, FROND_HOME: undefined, PWD: project };
  const agent = spawn(command, [...args, PROMPT], {
    cwd: project,
    env,
    timeout: 90_000,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const [[code], ...printed] = await Promise.all([once(agent, "close"), text(agent.stdout), text(agent.stderr)]);
  expect(code, printed.join("\n")).toBe(0);
}
