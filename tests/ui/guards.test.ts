import { expect, test } from "vitest";
import type { Guard } from "../../ui/bridge/model";
import { exceptionsOf, timingOf } from "../../ui/features/rules/wording";

const command: Guard = { kind: "command", pattern: "npm install", effect: "deny" };
const code: Guard = { kind: "code", pattern: "console\\.log", effect: "ask" };
const run: Guard = { kind: "run", command: "cargo test", effect: "deny" };

test.each<[Guard[], boolean, string]>([
  [[command, run], true, "Stopped before it runs"],
  [[command], false, "Stopped if it asks, otherwise caught after"],
  [[run], true, "Caught after the turn"],
  [[{ ...command, effect: "allow" }, run], true, "Caught after the turn"],
  [[{ ...run, pending: true }], true, "Not guarded now"],
])("guards %j, with a hook %s, promise no more than: %s", (guards, stopsBefore, timing) => {
  expect(timingOf(guards, { agent: "Any", stopsBefore, remark: null })).toBe(timing);
});

test("what a hook cannot stop is named", () => {
  expect(exceptionsOf([code, run])).toEqual([
    "What a script writes is caught after the turn.",
    "A command that must pass is run after the turn.",
  ]);
  expect(exceptionsOf([code, { ...run, pending: true }])).toHaveLength(1);
});
