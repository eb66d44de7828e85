/** Runs a command-line ACP client against the scripted agent, and measures the client alone. */

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { program } from "./programs";
import { PIECE } from "./replies";
import { median } from "./report";

export type Cost = { cpuMs: number; peakMiB: number };

/**
 * The agent is orphaned, so the kernel charges it to neither client. `cat` stands in for it until it
 * ends, and is sent nothing.
 */
const LAUNCHER = `#!/bin/sh
exec 3<&0 4>&1
("${program("scripted-agent")}" "$HOME/script.json" <&3 5>&1 >&4 &) | cat
`;

/** GNU time knows the peak memory, and the shell has the finer clock. */
const MEASURED = 'command time -f %M -o "$HOME/cost" "$@" && times >> "$HOME/cost"';

/** A home folder with an empty project and an agent that answers every prompt with `reply`. */
export class Home {
  readonly agent: string;
  readonly project: string;

  constructor(
    private readonly dir: string,
    private readonly reply: string,
  ) {
    this.agent = join(dir, "agent");
    this.project = join(dir, "project");
    mkdirSync(this.project, { recursive: true });
    writeFileSync(this.agent, LAUNCHER, { mode: 0o755 });
    writeFileSync(join(dir, "script.json"), JSON.stringify({ turns: [{ steps: [{ say: reply, chunk: PIECE }] }] }));
    writeFileSync(join(dir, "settings.json"), JSON.stringify({ agent_servers: { Scripted: { command: this.agent } } }));
  }

  /** Runs the command, which must print the whole reply. */
  expectReply(command: string, args: string[]): void {
    const printed = execFileSync(command, args, {
      cwd: this.project,
      env: { PATH: process.env.PATH, HOME: this.dir, FROND_HOME: this.dir },
      encoding: "utf8",
      maxBuffer: 2 ** 28,
      stdio: ["ignore", "pipe", "pipe"],
    });
    if (!printed.includes(this.reply.trim()))
      throw new Error(`${command} ${args.join(" ")} did not print the whole reply.`);
  }

  /** The kernel's account of the command and all that it started, but for the agent. */
  cost(...command: string[]): Cost {
    this.expectReply("bash", ["--norc", "-c", MEASURED, "bash", ...command]);
    const [peakKiB, , children = ""] = readFileSync(join(this.dir, "cost"), "utf8").split("\n");
    const seconds = [...children.matchAll(/(\d+)m([\d.]+)s/g)].map(
      ([, minutes, rest]) => 60 * Number(minutes) + Number(rest),
    );
    return { cpuMs: 1000 * seconds.reduce((sum, part) => sum + part), peakMiB: Number(peakKiB) / 1024 };
  }
}

export const typical = (costs: Cost[]): Cost => ({
  cpuMs: median(costs.map((cost) => cost.cpuMs)),
  peakMiB: median(costs.map((cost) => cost.peakMiB)),
});
