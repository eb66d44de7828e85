import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createIncremarkParser } from "@incremark/core";
import { getMarkdown, parseMarkdownToStructure } from "stream-markdown-parser";
import { program } from "../programs";
import { pieces, reply, type Shape } from "../replies";
import type { Row } from "../report";

const ROUNDS = 3;

/** Each is driven as its README shows. */
const PEERS: Record<string, (pieces: string[]) => void> = {
  "@incremark/core": (pieces) => {
    const parser = createIncremarkParser({ gfm: true });
    for (const piece of pieces) parser.append(piece);
    parser.finalize();
  },
  "stream-markdown-parser": (pieces) => {
    const markdown = getMarkdown();
    let text = "";
    for (const piece of pieces) {
      text += piece;
      parseMarkdownToStructure(text, markdown);
    }
    parseMarkdownToStructure(text, markdown, { final: true });
  },
};

function best(work: () => void): number {
  const round = (): number => {
    const began = performance.now();
    work();
    return performance.now() - began;
  };
  return Math.min(...Array.from({ length: ROUNDS }, round));
}

export async function* measure(scratch: string): AsyncIterable<Row> {
  const frond = (mode: "plain" | "coloured", text: string): number => {
    writeFileSync(join(scratch, "reply.md"), text);
    return Number(execFileSync(program("stream"), [mode, join(scratch, "reply.md")]));
  };
  for (const shape of ["mixed", "code"] satisfies Shape[]) {
    const text = reply(shape, 100_000);
    const row = { work: `100 KB, ${shape}, no highlighting`, unit: "ms", frond: frond("plain", text) };
    for (const [name, stream] of Object.entries(PEERS)) {
      yield { ...row, beside: { name, figure: best(() => stream(pieces(text))) }, goal: { timesLess: 20 } };
    }
  }
  for (const shape of ["mixed", "code", "list", "table"] satisfies Shape[]) {
    yield {
      work: `1 MB, ${shape}, highlighted`,
      unit: "ms",
      frond: frond("coloured", reply(shape, 1_000_000)),
      beside: { name: "100 KB", figure: frond("coloured", reply(shape, 100_000)) },
      goal: { atMost: 12 },
    };
  }
}
