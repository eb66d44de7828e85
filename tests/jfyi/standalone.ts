// Real `jfyi` processes, on a home folder that a test owns. Needs `cargo build`.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { promisify } from "node:util";
import { expect, onTestFinished } from "vitest";
import { program } from "../agents/programs";

export type Standalone = Awaited<ReturnType<typeof serve>>;

export function environment(home: string) {
  return { HOME: home, FROND_HOME: home, PATH: "/usr/bin:/bin" };
}

/** Rejects, with `code` and `stderr`, if the command fails. */
export function run(home: string, ...args: string[]) {
  return promisify(execFile)(program("jfyi"), args, { env: environment(home), timeout: 60_000 });
}

export async function token(home: string, ...args: string[]): Promise<string> {
  return (await run(home, "token", ...args)).stdout.trim();
}

/** `jfyi serve` on a free port until the test ends. Its methods call `/api` as the owner. */
export async function serve(home: string, ...args: string[]) {
  const server = spawn(program("jfyi"), ["serve", "--port", "0", ...args], { env: environment(home) });
  const closed = once(server, "close");
  onTestFinished(async () => {
    server.kill();
    server.kill("SIGCONT");
    await closed;
  });
  let log = "";
  server.stderr.on("data", (chunk) => {
    log += chunk;
  });
  await expect.poll(() => log).toMatch(/dashboard.*\n/);
  const url = log.match(/listening on (\S+)/)?.[1] ?? "";
  const owner = await token(home, "--scope", "owner");
  const agent = await token(home);

  async function request(method: string, path: string, body?: object): Promise<unknown> {
    const response = await fetch(`${url}/api${path}`, {
      method,
      headers: { authorization: `Bearer ${owner}` },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path} gave ${response.status}: ${text}`);
    return text ? JSON.parse(text) : null;
  }

  return {
    url,
    owner,
    agent,
    log: () => log,
    /** A stopped server still accepts connections, and answers none until it is continued. */
    signal: (signal: "SIGSTOP" | "SIGCONT") => server.kill(signal),
    request,
    get: (path: string) => request("GET", path),
    status: async (path: string, bearer: string) =>
      (await fetch(`${url}/api${path}`, { headers: { authorization: `Bearer ${bearer}` } })).status,
    tool: (name: string, args: object) => request("POST", `/tools/${name}`, args),
  };
}
