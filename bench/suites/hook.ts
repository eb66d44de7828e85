import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { Server } from "../jfyi/server";
import { archive, interaction, PROJECT } from "../jfyi/workload";
import { program, SYSTEM_NODE } from "../programs";
import type { Row } from "../report";
import { messages } from "./search";

const HISTORY = 10_000;
const COPIES = 99;
const ROUNDS = 101;

const PROGRAMS = ["npm", "yarn", "git", "cargo", "docker", "kubectl", "terraform", "pip", "make", "gh"];
const VERBS = ["install|i|ci", "publish", "push --force|-f", "reset --hard", "clean", "prune", "apply", "del*"];
const CALLS = ["console\\.log", "dbg!", "unwrap", "eval", "setTimeout", "alert", "exit", "sleep", "print", "exec"];

/** The four guards of each of the 50 rules: 80 for commands, 50 for paths, 50 for code and 20 to run. */
function guards(rule: number): object[] {
  const command = (index: number) => ({
    kind: "command",
    pattern: `${PROGRAMS[index % 10]} ${VERBS[Math.floor(index / 10)]}`,
    effect: index % 7 === 6 ? "ask" : "deny",
  });
  const files = ["src/**", "*.ts", undefined, "*.rs", "tests/**"][Math.floor(rule / 10)];
  return [
    command(rule),
    { kind: "path", pattern: [`migrations/${rule}/**`, `*.generated-${rule}.ts`, `/config/${rule}.env`][rule % 3] },
    {
      kind: "code",
      pattern: `\\b${CALLS[rule % 10]}\\s*\\(${["", "\\w+\\)", '"', "&", "\\d"][Math.floor(rule / 10)]}`,
      files,
    },
    rule < 30 ? command(50 + rule) : { kind: "run", command: `make check-${rule}`, files: "*.ts" },
  ];
}

/** A data folder with 200 guards, a million interactions and 100,000 messages. */
async function fill(home: string) {
  const [profile, file] = [join(home, "jfyi"), join(home, "input.json")];
  const exported: { rules: object[] } = JSON.parse(archive());
  const rules = exported.rules.map((rule, index) => ({ ...rule, guards: guards(index) }));
  writeFileSync(file, JSON.stringify({ ...exported, rules }));
  execFileSync(program("jfyi"), ["import", file, "--data-dir", profile], { env: {} });
  const server = new Server(profile);
  try {
    await server.greet();
    for (let index = 0; index < HISTORY; index++) await server.call("record_interaction", interaction(index));
  } finally {
    await server.stop();
  }
  execFileSync(program("repeat_history"), [join(profile, "profile.sqlite3"), String(COPIES)]);
  writeFileSync(file, JSON.stringify(messages()));
  execFileSync(program("search"), ["fill", home, file]);
  // An import leaves the guards that run something switched off.
  const db = new DatabaseSync(join(profile, "profile.sqlite3"));
  db.exec(`PRAGMA journal_mode = WAL; UPDATE rules SET guards = replace(guards, ',"pending":true', '')`);
  db.close();
}

/** The milliseconds from the start of a process to its end. It must print what is `expected`. */
function time([command = "", ...args]: string[], input: string, expected: RegExp): number {
  const began = performance.now();
  const { status, stdout, stderr } = spawnSync(command, args, { input, env: {}, encoding: "utf8" });
  const taken = performance.now() - began;
  if (status !== 0 || !expected.test(stdout)) throw new Error(`${command} gave ${status}: ${stdout}${stderr}`);
  return taken;
}

export async function* measure(home: string): AsyncIterable<Row> {
  await fill(home);
  const project = join(home, "project");
  mkdirSync(join(project, "src"));
  execFileSync("git", ["init", "--quiet", project]);
  execFileSync("git", ["-C", project, "remote", "add", "origin", PROJECT]);
  const hook = [program("frond"), "hook", "claude", "--home", home];

  /** The two take turns, so that both meet the same machine. */
  function row(work: string, event: object, expected: RegExp): Row {
    const input = JSON.stringify({ cwd: join(project, "src"), ...event });
    const rounds = Array.from({ length: ROUNDS }, () => ({
      frond: time(hook, input, expected),
      node: time([SYSTEM_NODE, "-e", ""], "", /^$/),
    }));
    return {
      work: `\`frond hook\`, ${work}`,
      unit: "ms",
      frond: rounds.map((round) => round.frond),
      beside: { name: '`node -e ""`', figure: rounds.map((round) => round.node) },
      goal: { timesLess: 5 },
    };
  }
  const call = (tool_name: string, tool_input: object) => ({ hook_event_name: "PreToolUse", tool_name, tool_input });
  const shell = (command: string) => call("Bash", { command });
  const edit = (line: string) =>
    call("Edit", {
      file_path: join(project, "src/cart.ts"),
      old_string: "return total;",
      new_string: `${"total += price(item) * item.count;\n".repeat(30)}${line}\nreturn total;`,
    });
  const [stopped, nothing, denial] = [shell("cd web && npm i zod"), /^$/, /"deny"/];

  yield row("a command that passes", shell("git -C .. status --short | head -20 > /tmp/status && cargo test"), nothing);
  yield row("a command that is stopped", stopped, denial);
  yield row("an edit that passes", edit("round(total);"), nothing);
  yield row("an edit that is stopped", edit("console.log(total);"), denial);
  yield row("a session's start", { hook_event_name: "SessionStart" }, /Use pnpm/);

  const writers = ["frond.db", "jfyi/profile.sqlite3"].map((path) => new DatabaseSync(join(home, path)));
  for (const db of writers) db.exec("BEGIN IMMEDIATE");
  yield row("a stop while both databases are locked for writing", stopped, denial);
  for (const db of writers) db.close();

  const { work, unit, frond } = row("a command of 1 MB", shell(`${"echo a line; ".repeat(80_000)}npm i`), denial);
  yield { work, unit, frond };
}
