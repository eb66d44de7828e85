/** 100 KB of code to HTML, beside Shiki with its default engine. */

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createHighlighter } from "shiki";
import { program } from "../programs";
import { reply } from "../replies";
import type { Row } from "../report";

const BYTES = 100_000;
const ROOT = join(import.meta.dirname, "../..");

/** Whole files of this repository, until there is enough. */
function ownCode(pattern: string): string {
  const paths = execFileSync("git", ["ls-files", pattern], { cwd: ROOT, encoding: "utf8" }).trim().split("\n");
  return paths.reduce((code, path) => (code.length < BYTES ? code + readFileSync(join(ROOT, path), "utf8") : code), "");
}

export async function* measure(scratch: string): AsyncIterable<Row> {
  const samples = {
    ts: reply("code", BYTES).replaceAll(/^```.*\n/gm, ""),
    tsx: ownCode("ui/features/*.tsx"),
    rust: ownCode("crates/engine/*.rs"),
  };
  for (const [lang, code] of Object.entries(samples)) {
    const file = join(scratch, "code.md");
    writeFileSync(file, `~~~~~~~~${lang}\n${code}`);
    const ours = execFileSync(program("stream"), ["whole", file], { encoding: "utf8" }).trim().split("\n").map(Number);
    const shiki = await createHighlighter({ langs: [lang], themes: ["github-dark"] });
    const theirs = ours.map(() => {
      const began = performance.now();
      shiki.codeToHtml(code, { lang, theme: "github-dark" });
      return performance.now() - began;
    });
    const row = (when: string, from: number, to?: number): Row => ({
      work: `100 KB of ${lang}, ${when}`,
      unit: "ms",
      frond: ours.slice(from, to),
      beside: { name: "Shiki", figure: theirs.slice(from, to) },
      goal: { timesLess: 3 },
    });
    yield row("the first time", 0, 1);
    yield row("again", 1);
  }
}
