import { mkdtemp, rm } from "node:fs/promises";
import { cpus, tmpdir, totalmem } from "node:os";
import { join } from "node:path";
import { HEADER, line, type Row } from "./report";

/** What each file in `suites/` exports. `scratch` is an empty folder. */
type Suite = { measure: (scratch: string) => AsyncIterable<Row> };

const SUITES = [
  "markdown",
  "highlight",
  "run",
  "search",
  "jfyi",
  "hook",
  "snapshots",
  "history",
  "review",
  "serve",
  "window",
];
/** It takes half an hour, and so runs only when it is named. */
const KNOWN = [...SUITES, "soak"];

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !KNOWN.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". There are: ${KNOWN.join(", ")}.`);
  process.exit(2);
}

console.log(`${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`);
for (const name of asked.length > 0 ? asked : SUITES) {
  const suite: Suite = await import(`./suites/${name}.ts`);
  const scratch = await mkdtemp(join(tmpdir(), "frond-bench-"));
  try {
    console.log(`\n${name}\n\n${HEADER}`);
    for await (const row of suite.measure(scratch)) console.log(line(row));
  } finally {
    await rm(scratch, { recursive: true, maxRetries: 10 });
  }
}
