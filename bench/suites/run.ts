import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { type Cost, Home } from "../clients";
import { program, SYSTEM_NODE } from "../programs";
import { reply } from "../replies";
import type { Row } from "../report";

const [ROUNDS, SHORT_ROUNDS] = [5, 21];
const ACPX = join(import.meta.dirname, "../node_modules/.bin/acpx");

export async function* measure(scratch: string): AsyncIterable<Row> {
  const home = new Home(scratch, reply("mixed", 1_000_000));
  const ours: Cost[] = [];
  const theirs: Cost[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    ours.push(home.cost(program("frond"), "run", "--agent", "Scripted", "Go"));
    theirs.push(home.cost(ACPX, "--agent", home.agent, "exec", "Go"));
  }
  const stored: { id: string }[] = JSON.parse(
    execFileSync(program("frond"), ["sessions", "--json"], { env: { FROND_HOME: scratch }, encoding: "utf8" }),
  );
  if (stored.length !== ROUNDS) throw new Error(`Frond stored ${stored.length} of ${ROUNDS} sessions.`);
  for (const { id } of stored) home.expectReply(program("frond"), ["export", id]);

  const row = (what: string, unit: string, part: keyof Cost, timesLess: number): Row => ({
    work: `\`frond run\`, 1 MB reply, ${what}`,
    unit,
    frond: ours.map((it) => it[part]),
    beside: { name: "acpx exec", figure: theirs.map((it) => it[part]) },
    goal: { timesLess },
  });
  yield row("CPU", "ms", "cpuMs", 10);
  yield row("peak memory", "MiB", "peakMiB", 3);

  const quiet = new Home(join(scratch, "quiet"), "");
  const rounds = Array.from({ length: SHORT_ROUNDS }, () => ({
    frond: quiet.cost(program("frond"), "run", "--agent", "Scripted", "Go"),
    node: quiet.cost(SYSTEM_NODE, "-e", ""),
  }));
  const [empty, node] = [rounds.map((it) => it.frond), rounds.map((it) => it.node)];
  const work = "`frond run`, an empty turn";
  yield {
    work: `${work}, CPU`,
    unit: "ms",
    frond: empty.map((it) => it.cpuMs),
    beside: { name: '`node -e ""`', figure: node.map((it) => it.cpuMs) },
    goal: { atMost: 1 },
  };
  yield { work: `${work}, peak memory`, unit: "MiB", frond: empty.map((it) => it.peakMiB), goal: { atMost: 25 } };
}
