import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Written, writeSessions } from "../history/sessions";
import { program } from "../programs";
import { median, type Row } from "../report";
import { frond, inWindow } from "../window/open";
import { whileTyping } from "../window/typing";

const BYTES = 350e6;
const ROUNDS = 3;
const AGENTSVIEW = join(import.meta.dirname, "../../target/agentsview/bin/agentsview");

type Cost = { seconds: number; peakMiB: number; printed: string };

/** In a network namespace of its own, which reaches nothing. */
function cost(home: string, ...command: string[]): Cost {
  const env = { HOME: home, PATH: "/usr/bin:/bin", FROND_HOME: join(home, "frond"), AGENTSVIEW_NO_DAEMON: "1" };
  const measured = ["--map-root-user", "--net", "time", "-f", "%M", "-o", join(home, "cost"), ...command];
  // Otherwise the first of them would pay for writing out what came before it.
  execFileSync("sync");
  const began = performance.now();
  const printed = execFileSync("unshare", measured, { env, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });
  const seconds = (performance.now() - began) / 1000;
  return { seconds, peakMiB: Number(readFileSync(join(home, "cost"), "utf8")) / 1024, printed };
}

function fill(home: string, bytes: number): Written {
  return writeSessions(home, bytes, (name) => {
    const dir = join(home, "code", name);
    mkdirSync(dir, { recursive: true });
    execFileSync("git", ["init", "--quiet", dir]);
    return dir;
  });
}

function firstImport(home: string, { sessions, prompts, calls }: Written): Cost {
  rmSync(join(home, "frond"), { recursive: true, force: true });
  const measured = cost(home, program("frond"), "import", "--json");
  const got: { imported: number; prompts: number; toolCalls: number } = JSON.parse(measured.printed);
  if (got.imported !== sessions || got.prompts !== prompts || got.toolCalls !== calls)
    throw new Error(
      `Frond did not import ${sessions} sessions, ${prompts} prompts and ${calls} calls: ${measured.printed}`,
    );
  return measured;
}

function firstSync(home: string, { sessions }: Written): Cost {
  rmSync(join(home, ".agentsview"), { recursive: true, force: true });
  const measured = cost(home, AGENTSVIEW, "sync");
  if (!measured.printed.includes(`${sessions} sessions`))
    throw new Error(`agentsview did not report ${sessions} sessions: ${measured.printed}`);
  return measured;
}

export async function* measure(scratch: string): AsyncIterable<Row> {
  const [home, large] = [join(scratch, "home"), join(scratch, "large")];
  const written = fill(home, BYTES);
  const rounds = Array.from({ length: ROUNDS }, () => ({
    first: [firstImport(home, written), firstSync(home, written)],
    again: [cost(home, program("frond"), "import"), cost(home, AGENTSVIEW, "sync")],
  }));
  const figure = (run: "first" | "again", who: number, part: "seconds" | "peakMiB") =>
    median(rounds.map((round) => round[run][who]?.[part] ?? Number.NaN));
  const row = (work: string, run: "first" | "again", part: "seconds" | "peakMiB", timesLess?: number): Row => ({
    work,
    unit: part === "seconds" ? "s" : "MiB",
    frond: figure(run, 0, part),
    beside: { name: "agentsview", figure: figure(run, 1, part) },
    goal: timesLess ? { timesLess } : undefined,
  });
  const size = `${Math.round(written.bytes / 1e6)} MB, ${written.sessions} sessions, ${written.calls} calls`;
  yield row(`Import ${size}`, "first", "seconds", 3);
  yield row("Its peak memory", "first", "peakMiB", 1);
  yield row("Import when nothing has changed", "again", "seconds");
  yield {
    work: "`frond rules suggest` on it",
    unit: "s",
    frond: cost(home, program("frond"), "rules", "suggest").seconds,
  };
  rmSync(home, { recursive: true });
  yield* whileImporting(scratch);

  const tenfold = firstImport(large, fill(large, 10 * BYTES));
  for (const [what, unit, part, atMost] of [
    ["time", "s", "seconds", 12],
    ["peak memory", "MiB", "peakMiB", 1.25],
  ] as const) {
    const beside = { name: "once", figure: figure("first", 0, part) };
    yield { work: `Import ten times as much, ${what}`, unit, frond: tenfold[part], beside, goal: { atMost } };
  }
}

/** The window imports the agents' folders in its home, while somebody types. */
async function* whileImporting(scratch: string): AsyncIterable<Row> {
  const subject = await frond(scratch);
  const { sessions } = fill(subject.home, BYTES);
  const { keyToPaint, stall } = await inWindow(subject, async (window) => {
    const offer = () => document.querySelector(".import-offer")?.textContent ?? "";
    await window.until(offer);
    return whileTyping(window, async () => {
      await window.run(() => document.querySelector<HTMLElement>(".import-offer .actions > :last-child")?.click());
      await window.until((done) => document.body.textContent?.includes(done), `Imported ${sessions} sessions`);
    });
  });
  rmSync(subject.home, { recursive: true });
  yield { work: "Key to paint during that import in the window, p95", unit: "ms", frond: keyToPaint };
  yield { work: "The longest stall meanwhile", unit: "ms", frond: stall };
}
