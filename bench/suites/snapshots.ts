import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { program } from "../programs";
import { median, type Row } from "../report";

const FILES = 50_000;
const ROUNDS = 21;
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
  yield {
    work: "A later one, unchanged, in a new process",
    unit: "ms",
    frond: median(rounds.map((round) => round.frond)),
    beside: { name: "git status", figure: median(rounds.map((round) => round.git)) },
    goal: { atMost: 2 },
  };
}
