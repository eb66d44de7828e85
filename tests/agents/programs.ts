import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { expect, onTestFinished, vi } from "vitest";
import { freePort } from "../support/webdriver";
import { type Scratch, TARGET } from "./scratch";

/** The part of an item of `frond run --json` that these tests read. */
export interface Item {
  kind: "user" | "agent" | "thought" | "tool" | "action" | "notice";
  text: string;
  status?: string;
  command?: string | null;
  output?: string | null;
  permission?: "allowed" | "rejected" | "cancelled" | null;
}

interface Session {
  id: string;
  items: Item[];
}

export function ofKind(items: Item[], kind: Item["kind"]): Item[] {
  return items.filter((item) => item.kind === kind);
}

/** Under Vitest's own limit, so that a stuck program is ended and its output shown. */
const DEADLINE_MS = 90_000;

/** One turn of `frond run`. Throws, with what Frond wrote to stderr, if the turn fails. */
export async function runTurn(scratch: Scratch, options: string[], prompt: string): Promise<Session> {
  const { code, stdout, stderr } = await startTurn(scratch, ["--json", ...options], prompt).ended;
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** A `frond run` that may fail or be interrupted. */
export function startTurn(scratch: Scratch, options: string[], prompt: string) {
  const args = ["run", "--dir", scratch.project, ...options, prompt];
  const frond = spawn(program("frond"), args, { env: scratch.environment, timeout: DEADLINE_MS });
  const ended = Promise.all([once(frond, "close"), text(frond.stdout), text(frond.stderr)]).then(
    ([, stdout, stderr]) => ({ code: frond.exitCode, stdout, stderr }),
  );
  const interrupt = () => frond.kill("SIGINT");
  onTestFinished(async () => {
    interrupt();
    await ended;
  });
  return { ended, interrupt };
}

export async function exportSession(scratch: Scratch, id: string): Promise<Session> {
  return JSON.parse(await run(scratch, "frond", ["export", id, "--json"]));
}

/** Adds a global rule as a user's script would: through `jfyi serve`, with an owner's token. */
export async function addRule(scratch: Scratch, text: string, guards: object[] = []) {
  const token = (await run(scratch, "jfyi", ["token", "--scope", "owner"])).trim();
  const port = await freePort();
  const server = spawn(program("jfyi"), ["serve", "--port", `${port}`], { env: scratch.environment });
  const closed = once(server, "close");
  let log = "";
  server.stderr.on("data", (chunk) => {
    log += chunk;
  });
  const post = () =>
    fetch(`http://127.0.0.1:${port}/api/profile/rules`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: JSON.stringify({ text, guards }),
    }).catch((cause) => {
      throw new Error(`jfyi serve does not answer. It wrote: ${log}`, { cause });
    });
  try {
    const response = await vi.waitFor(post, { timeout: 30_000 });
    expect(response.status, await response.text()).toBe(201);
  } finally {
    server.kill();
    await closed;
  }
}

export async function run(scratch: Scratch, name: string, args: string[]): Promise<string> {
  const options = { env: scratch.environment, timeout: DEADLINE_MS };
  return (await promisify(execFile)(program(name), args, options)).stdout;
}

export function program(name: string): string {
  return join(TARGET, "debug", name);
}
