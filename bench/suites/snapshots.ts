import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { startServer } from "../../tests/support/serve";
import { signIn, socketTo } from "../../tests/support/socket-client";
import { eventually } from "../../tests/support/webdriver";
import { program } from "../programs";
import type { Row } from "../report";
import { environment, frond } from "../window/open";

const FILES = 50_000;
const [ROUNDS, MESSAGES] = [21, 7];
/** How long the user takes between two messages. */
const READING = 2000;
const GIT_SETTINGS = ["user.name=Test", "user.email=test@example.org", "gc.auto=0", "maintenance.auto=false"];

/** 2,500 folders of 20 files, each different and about 2 KiB. */
function generate(root: string): void {
  for (let file = 0; file < FILES; file++) {
    const folder = join(root, `package-${Math.floor(file / 1000)}/src/module-${Math.floor(file / 20)}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `file-${file}.ts`), `export const value = ${file};\n`.repeat(75));
  }
  writeFileSync(join(root, ".gitignore"), "node_modules/\n/target\ndist/\n*.log\n.env*\n**/*.py[cod]\n");
}

export async function* measure(scratch: string): AsyncIterable<Row> {
  const root = join(scratch, "project");
  const time = (command: string, ...args: string[]): number => {
    const began = performance.now();
    execFileSync(command, args, { cwd: root, stdio: ["ignore", "ignore", "inherit"] });
    return performance.now() - began;
  };
  const git = (...args: string[]): number => time("git", ...GIT_SETTINGS.flatMap((it) => ["-c", it]), ...args);
  const snapshot = (): number => time(program("snapshot"), join(scratch, "data/snapshots"), root);

  generate(root);
  // Neither git nor a snapshot trusts the times of a file that was only just written.
  await setTimeout(3000);
  git("init", "--quiet");
  git("add", ".");
  git("commit", "--message=First");
  git("status");

  yield { work: "First snapshot of 50,000 files", unit: "ms", frond: snapshot() };
  const rounds = Array.from({ length: ROUNDS }, () => ({ frond: snapshot(), git: git("status") }));
  const beside = { name: "git status", figure: rounds.map((round) => round.git) };
  yield {
    work: "A later one, unchanged, in a new process",
    unit: "ms",
    frond: rounds.map((round) => round.frond),
    beside,
    goal: { atMost: 2 },
  };
  for await (const [after, waits] of sending(scratch, root)) {
    yield {
      work: `From Send to the agent's stdin, ${after}`,
      unit: "ms",
      frond: waits,
      beside,
      goal: { atMost: 0.25 },
    };
  }
}

/** Later messages of a session in `frond serve`, each after something that the user did between the turns. */
async function* sending(scratch: string, root: string): AsyncIterable<[string, number[]]> {
  const { binary, home } = await frond(scratch);
  const arrivals = join(home, "arrivals");
  const agent = { command: process.execPath, args: [join(import.meta.dirname, "../stopwatch-agent.mjs"), arrivals] };
  writeFileSync(join(home, "settings.json"), JSON.stringify({ agent_servers: { Stopwatch: agent } }));
  const arrival = (index: number) =>
    eventually(async () => {
      const line = readFileSync(arrivals, "utf8").split("\n")[index];
      if (!line) throw new Error("The message never reached the agent.");
      return Number(line);
    });
  const write = (name: string) => writeFileSync(join(root, "package-0/src/module-0", name), `${Math.random()}`);
  const cases = {
    "nothing changed": () => {},
    "three files edited": () => ["file-0.ts", "file-1.ts", "file-2.ts"].forEach(write),
    "a file added": () => write(`${Math.random()}.ts`),
    "a folder added": () => mkdirSync(join(root, `${Math.random()}`)),
  };

  const server = await startServer(binary, environment(home));
  try {
    const client = await socketTo(server.url, await signIn(server.url), "bench");
    const session = await client.ask({ type: "startSession", dir: root, agent: "Stopwatch", text: "Go." });
    let sent = 0;
    await arrival(sent++);
    for (const [name, change] of Object.entries(cases)) {
      const waits: number[] = [];
      while (waits.length < MESSAGES) {
        await setTimeout(READING);
        change();
        const began = performance.timeOrigin + performance.now();
        await client.ask({ type: "send", session, text: "Go on." });
        waits.push((await arrival(sent++)) - began);
      }
      yield [name, waits];
    }
  } finally {
    await server.kill();
  }
}
