import type { Block } from "../../bridge/model";
import { parseHtml } from "../../kit/Markdown";

/** A stretch of one line, with the class that colours it. */
export type Token = { text: string; colour: string };

/** Splits highlighted code into lines. The span of a comment or a string may cover several. */
export function linesOf(blocks: Block[]): Token[][] {
  const lines: Token[][] = [[]];
  for (const block of blocks) {
    const walker = document.createTreeWalker(parseHtml(block.html), NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      const colour = node.parentElement?.className ?? "";
      node.nodeValue?.split("\n").forEach((text, index) => {
        if (index > 0) lines.push([]);
        if (text) lines.at(-1)?.push({ text, colour });
      });
    }
  }
  // The fence around the file adds line ends of its own.
  while (lines.length > 1 && lines.at(-1)?.length === 0) lines.pop();
  return lines;
}
