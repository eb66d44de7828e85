import type { FileDiff, Hunk, Token } from "../../bridge/model";

export type Line = {
  kind: "same" | "added" | "removed";
  text: string;
  /** Its numbers in the old and the new file. */
  before?: number;
  after?: number;
  words: [start: number, end: number][];
};

/** One row of a diff. Side by side, it has the old line and the new one, either of which may be missing. */
export type Row = [Line] | [Line | undefined, Line | undefined];

/** The unchanged lines between two hunks. `shift` turns a new line's number into the old one. */
export type Gap = { first: number; count: number; shift: number };

export function linesOf({ lines, words, oldStart, newStart }: Hunk): Line[] {
  let [before, after] = [oldStart, newStart];
  return lines.flatMap((line, index) =>
    line.kind === "gap"
      ? []
      : {
          ...line,
          before: line.kind === "added" ? undefined : before++,
          after: line.kind === "removed" ? undefined : after++,
          words: words[index] ?? [],
        },
  );
}

/** What a comment on the line says of its place. */
export const anchorOf = (path: string, { kind, text, before, after }: Line) => ({
  path,
  line: after ?? before ?? 0,
  removed: kind === "removed",
  code: text,
});

const lengthWithout = (hunk: Hunk, kind: Line["kind"]) => hunk.lines.filter((line) => line.kind !== kind).length;

/** Whether the hunk shows that line of the file as the agent left it. */
export const holds = (hunk: Hunk, line: number | null) =>
  line !== null && line >= hunk.newStart && line < hunk.newStart + lengthWithout(hunk, "removed");

/** The gap before the hunk with this index, or after the last. */
export function gapBefore({ hunks, text }: FileDiff, index: number): Gap {
  const previous = hunks[index - 1];
  const first = previous ? previous.newStart + lengthWithout(previous, "removed") : 1;
  const oldFirst = previous ? previous.oldStart + lengthWithout(previous, "added") : 1;
  const end = hunks[index]?.newStart ?? text.length + 1;
  return { first, count: Math.max(0, end - first), shift: oldFirst - first };
}

/** The lines of a gap from the `from`th up to the `to`th. */
export const linesIn = ({ first, shift }: Gap, text: string[], from: number, to: number): Line[] =>
  text.slice(first - 1 + from, first - 1 + to).map((line, index) => {
    const after = first + from + index;
    return { kind: "same", text: line, before: after + shift, after, words: [] };
  });

/** Each added line goes beside the first removed one that has no counterpart yet. */
export function sideBySide(lines: Line[]): Row[] {
  const rows: [Line | undefined, Line | undefined][] = [];
  let unpaired = 0;
  for (const line of lines) {
    const waiting = line.kind === "added" ? rows[unpaired] : undefined;
    if (waiting) waiting[1] = line;
    else rows.push([line.kind === "added" ? undefined : line, line.kind === "removed" ? undefined : line]);
    if (line.kind !== "removed") unpaired = waiting ? unpaired + 1 : rows.length;
  }
  return rows;
}

export type Stretch = { text: string; colour: string; changed: boolean };

/** Cuts a line wherever its colour changes, and around its changed words. */
export function stretchesOf({ text, words }: Line, tokens: Token[]): Stretch[] {
  const cuts = [...new Set([0, text.length, ...words.flat(), ...tokens.map(([end]) => end)])].sort((a, b) => a - b);
  let token = 0;
  return cuts.slice(1).map((end, index) => {
    const start = cuts[index] ?? 0;
    while ((tokens[token]?.[0] ?? end) < end) token++;
    const changed = words.some(([from, to]) => from <= start && start < to);
    return { text: text.slice(start, end), colour: tokens[token]?.[1] ?? "", changed };
  });
}
