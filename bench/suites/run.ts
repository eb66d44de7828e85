import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { type Cost, Home, typical } from "../clients";
import { program } from "../programs";
import { reply } from "../replies";
import type { Row } from "../report";

const ROUNDS = 5;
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

  const [frond, acpx] = [typical(ours), typical(theirs)];
  const row = (what: string, unit: string, part: keyof Cost, timesLess: number): Row => ({
    work: `\`frond run\`, 1 MB reply, ${what}`,
    unit,
    frond: frond[part],
    beside: { name: "acpx exec", figure: acpx[part] },
    goal: { timesLess },
  });
  yield row("CPU", "ms", "cpuMs", 5);
  yield row("peak memory", "MiB", "peakMiB", 2);

  const quiet = new Home(join(scratch, "quiet"), "");
  const empty = Array.from({ length: ROUNDS }, () => quiet.cost(program("frond"), "run", "--agent", "Scripted", "Go"));
  const work = "`frond run`, an empty turn";
  yield { work: `${work}, CPU`, unit: "ms", frond: typical(empty).cpuMs };
  yield { work: `${work}, peak memory`, unit: "MiB", frond: typical(empty).peakMiB, goal: { atMost: 25 } };
}
