import { expect, test } from "vitest";
import type { FileDiff, Hunk, Quota } from "../../ui/bridge/model";
import { gapBefore, linesIn, linesOf, sideBySide, stretchesOf } from "../../ui/features/changes/lines";
import { treeOf } from "../../ui/features/changes/tree";
import { currentQuota, describeQuota } from "../../ui/features/composer/quota";

const KINDS: Record<string, "same" | "added" | "removed"> = { " ": "same", "+": "added", "-": "removed" };
const hunk = (oldStart: number, newStart: number, lines: string[]): Hunk => ({
  oldStart,
  newStart,
  words: [],
  undone: false,
  lines: lines.map((line) => ({ kind: KINDS[line.charAt(0)] ?? "same", text: line.slice(1) })),
});

test("side by side, added lines pair with the removed ones just before them", () => {
  const rows = sideBySide(linesOf(hunk(1, 1, ["-a", "-b", "+A", " c", "+d", "-e", "+E", "+F"])));
  expect(rows.map((row) => row.map((line) => line?.text ?? "_").join(""))).toEqual([
    "aA",
    "b_",
    "cc",
    "_d",
    "eE",
    "_F",
  ]);
});

test("expanded lines have their numbers in both files", () => {
  const diff: FileDiff = {
    remark: null,
    images: [null, null],
    hunks: [hunk(2, 2, ["+x", " b"]), hunk(5, 6, [" e", "-f"])],
    text: [..."axbcdeg"],
  };
  const expanded = [0, 1, 2].map((index) => {
    const gap = gapBefore(diff, index);
    return linesIn(gap, diff.text, 0, gap.count).map(({ text, before, after }) => `${text} ${before} ${after}`);
  });
  expect(expanded).toEqual([["a 1 1"], ["c 3 4", "d 4 5"], ["g 7 7"]]);
});

test("a changed word keeps the colours within it", () => {
  const stretches = stretchesOf({ kind: "added", text: "let a=1", words: [[4, 7]] }, [
    [3, "keyword"],
    [6, ""],
    [7, "number"],
  ]);
  expect(stretches.map(Object.values)).toEqual([
    ["let", "keyword", false],
    [" ", "", false],
    ["a=", "", true],
    ["1", "number", true],
  ]);
});

test("folders with one child share a row, and a closed one hides its files", () => {
  const paths = ["a.md", "src/pump/a.rs", "src/pump/deep/b.rs", "srcs/c.rs"];
  const rows = (closed?: string) =>
    treeOf(paths, (folder) => folder === closed).map(({ depth, name }) => `${depth}${name}`);
  expect(rows()).toEqual(["0a.md", "0src/pump", "1a.rs", "1deep", "2b.rs", "0srcs", "1c.rs"]);
  expect(rows("src/pump/")).toEqual(["0a.md", "0src/pump", "0srcs", "1c.rs"]);
});

test("a quota names its reset, and is forgotten after it", () => {
  const [now, reset] = [new Date(2026, 0, 5, 9).getTime(), new Date(2026, 0, 7, 15, 30)];
  const quota: Quota = { name: "weekly limit", used: null, state: "near", resetsAt: reset.toISOString() };
  expect(describeQuota(quota, now)).toMatch(
    /^You are close to your weekly limit\. It resets on Wed, Jan 7,? 3:30\sPM\.$/,
  );
  const usage = { used: 1, size: 9, cost: null, quota };
  expect([currentQuota(usage, now), currentQuota(usage, reset.getTime())]).toEqual([quota, undefined]);
});
