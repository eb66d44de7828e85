import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Home, typical } from "../clients";
import { program } from "../programs";
import { dice, reply } from "../replies";
import type { Row } from "../report";

const MESSAGES = 100_000;
const TURNS = 15;

/** What a user is likely to look for: each is added to one message in 5,000. */
const RARE = {
  "a rare word": "reentrancy",
  "two words": "connection starvation",
  "a path": "src/components/settings/index.ts",
  "two Chinese characters": "阀门",
};

const QUERIES = {
  ...RARE,
  "no match": "serendipity",
  "a common word": "function",
  "two common Chinese characters": "解析",
};

/** Real prose and code, in English and some Chinese: the paragraphs of the peers' pinned manuals. */
function paragraphs(): string[] {
  const packages = join(import.meta.dirname, "../node_modules");
  return readdirSync(packages, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".md"))
    .sort()
    .flatMap((path) => readFileSync(join(packages, path), "utf8").split(/\n\s*\n/))
    .filter((paragraph) => paragraph.trim() !== "");
}

/** Prompts of one paragraph, and replies of up to eight. */
export function messages(): string[] {
  const [all, roll] = [paragraphs(), dice()];
  return Array.from({ length: MESSAGES }, (_, index) => {
    const start = roll(all.length);
    const text = all.slice(start, start + 1 + (index % 2) * roll(8)).join("\n\n");
    const rare = Object.values(RARE)[index % 5000];
    return rare ? `${text} ${rare}` : text;
  });
}

export async function* measure(scratch: string): AsyncIterable<Row> {
  const search = (...args: string[]): string => execFileSync(program("search"), args, { encoding: "utf8" }).trim();
  const [dir, file, answer] = [join(scratch, "full"), join(scratch, "messages.json"), reply("mixed", 4000)];
  const [full, empty] = [new Home(dir, answer), new Home(join(scratch, "empty"), answer)];
  writeFileSync(file, JSON.stringify(messages()));
  const longSession = search("fill", dir, file);

  for (const [kind, query] of Object.entries(QUERIES)) {
    const [frond = Number.NaN, figure = Number.NaN, found] = search("time", dir, query).split(" ").map(Number);
    yield {
      work: `100,000 messages, ${kind} (${found} shown)`,
      unit: "ms",
      frond,
      beside: { name: "`LIKE`", figure },
      goal: { timesLess: 10 },
    };
  }

  const turn = (home: Home, ...target: string[]): number =>
    typical(Array.from({ length: TURNS }, () => home.cost(program("frond"), "run", ...target, "Go"))).cpuMs;
  yield {
    work: "`frond run`, CPU for one more turn after 10,000 items, among 2,000 sessions",
    unit: "ms",
    frond: turn(full, "--session", longSession),
    beside: { name: "a first turn", figure: turn(empty, "--agent", "Scripted") },
    goal: { atMost: 1.5 },
  };
}
