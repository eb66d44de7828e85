import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Server } from "../jfyi/server";
import { archive, interaction, PROJECT } from "../jfyi/workload";
import { cpu, pss } from "../processes";
import { program } from "../programs";
import { median, type Row } from "../report";

const HISTORY = 10_000;
const COPIES = 99;
const CALLS_A_ROUND = 2000;
const STARTS = 21;
const STATED = "the original, stated";
/** "The same cost", with room for noise. */
const SAME = { atMost: 1.2 };

/** Reads come first, while the history has its stated size. There are enough calls for the 10 ms ticks of /proc. */
const TOOLS = [
  { tool: "get_developer_profile", stated: 3.7, calls: 10_000, given: () => ({ project_context: PROJECT }) },
  { tool: "get_agent_analytics", stated: 25.3, calls: 10_000, given: () => ({}) },
  { tool: "record_interaction", stated: 10.5, calls: 4000, given: (index: number) => interaction(HISTORY + index) },
];

type Costs = { startMs: number; callMs: number[]; rssMiB: number; pssMiB: number };

const peakRss = (pid: number): number =>
  Number(/^VmHWM:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;

async function serving<T>(folder: string, work: (server: Server) => Promise<T>, binary?: string): Promise<T> {
  const server = new Server(folder, binary);
  try {
    await server.greet();
    return await work(server);
  } finally {
    await server.stop();
  }
}

async function costs(folder: string, interactions: number): Promise<Costs> {
  const starts: number[] = [];
  while (starts.length < STARTS) {
    const began = performance.now();
    starts.push(await serving(folder, async () => performance.now() - began));
  }
  return serving(folder, async (server) => {
    const counts = (await server.call("get_agent_analytics", {})).matchAll(/interactions: (\d+)/g);
    const found = [...counts].reduce((sum, [, count]) => sum + Number(count), 0);
    if (found !== interactions) throw new Error(`The history has ${found} interactions, not ${interactions}`);

    const callMs: number[] = [];
    for (const { tool, calls, given } of TOOLS) {
      const before = cpu([server.pid]);
      for (let index = 0; index < calls; index++) await server.call(tool, given(index));
      callMs.push((cpu([server.pid]) - before) / calls);
    }
    return { startMs: median(starts), callMs, rssMiB: peakRss(server.pid), pssMiB: pss([server.pid]) };
  });
}

/** Both record the same interactions, by turns. */
async function* besideBaseline(scratch: string, rules: string, baseline: string): AsyncIterable<Row> {
  const sides = [program("jfyi"), baseline].map((binary, side) => {
    const folder = join(scratch, `side-${side}`);
    execFileSync(binary, ["import", rules, "--data-dir", folder], { env: {} });
    return { binary, folder, callMs: [] as number[], rssMiB: [] as number[] };
  });
  for (let first = 0; first < HISTORY; first += CALLS_A_ROUND) {
    for (const { binary, folder, callMs, rssMiB } of sides) {
      const record = async (server: Server) => {
        const before = cpu([server.pid]);
        for (let index = 0; index < CALLS_A_ROUND; index++)
          await server.call("record_interaction", interaction(first + index));
        callMs.push((cpu([server.pid]) - before) / CALLS_A_ROUND);
        rssMiB.push(peakRss(server.pid));
      };
      await serving(folder, record, binary);
    }
  }
  const row = (work: string, unit: string, part: "callMs" | "rssMiB"): Row => ({
    work,
    unit,
    frond: sides[0]?.[part] ?? [],
    beside: { name: "the first release", figure: sides[1]?.[part] ?? [] },
  });
  yield { ...row("`record_interaction`, CPU a call", "ms", "callMs"), goal: { timesLess: 2 } };
  yield row("Peak RSS while recording", "MiB", "rssMiB");
}

export async function* measure(scratch: string): AsyncIterable<Row> {
  const [short, long, rules] = [join(scratch, "short"), join(scratch, "long"), join(scratch, "rules.json")];
  writeFileSync(rules, archive());
  if (process.env.FROND_BASELINE) yield* besideBaseline(scratch, rules, process.env.FROND_BASELINE);
  execFileSync(program("jfyi"), ["import", rules, "--data-dir", short], { env: {} });
  await serving(short, async (server) => {
    for (let index = 0; index < HISTORY; index++) await server.call("record_interaction", interaction(index));
  });
  cpSync(short, long, { recursive: true });
  execFileSync(program("repeat_history"), [join(long, "profile.sqlite3"), String(COPIES)]);
  const [few, many] = [await costs(short, HISTORY), await costs(long, HISTORY * (1 + COPIES))];

  const figures = [
    ...TOOLS.map(({ tool, stated }, index) => ({
      work: `\`${tool}\`, CPU a call`,
      unit: "ms",
      of: (costs: Costs) => costs.callMs[index] ?? Number.NaN,
      stated,
      goal: { timesLess: 20 },
    })),
    {
      work: "Start to the list of tools",
      unit: "ms",
      of: (costs: Costs) => costs.startMs,
      stated: 770,
      goal: { timesLess: 30 },
    },
    { work: "Peak RSS", unit: "MiB", of: (costs: Costs) => costs.rssMiB, stated: 61, goal: { atMost: 15 } },
    { work: "PSS after the calls", unit: "MiB", of: (costs: Costs) => costs.pssMiB, stated: 61, goal: { atMost: 15 } },
  ];
  for (const { work, unit, of, stated, goal } of figures) {
    const row = { work: `${work}, 10,000 interactions`, unit, frond: of(few), goal };
    // The goal for memory is a size, not a ratio.
    yield "timesLess" in goal
      ? { ...row, beside: { name: STATED, figure: stated } }
      : { ...row, work: `${row.work} (${STATED}: ${stated} ${unit})` };
  }
  for (const { work, unit, of } of figures) {
    yield {
      work: `${work}, a million interactions`,
      unit,
      frond: of(many),
      beside: { name: "10,000", figure: of(few) },
      goal: SAME,
    };
  }
}
