import { expect, test } from "vitest";
import type { Field, Input } from "../../ui/bridge/model";
import { describe, enter, valuesOf } from "../../ui/features/question/entries";
import { newId } from "./support";

const field = (name: string, input: Input, initial: Field["default"] = null): Field => ({
  name,
  title: name.toUpperCase(),
  description: null,
  required: false,
  input,
  default: initial,
});

const size = field("size", { kind: "number", whole: false, minimum: null, maximum: null }, 3);
const wet = field("wet", { kind: "switch" });
const fruit = field("fruit", {
  kind: "several",
  choices: [{ id: "p", name: "Pear", description: null }],
  count: { minimum: null, maximum: null },
});

test("untouched fields give their defaults, and a switch is off", () => {
  expect(valuesOf(newId(), [size, wet, fruit])).toEqual({ size: 3, wet: false });
});

test.each([
  [" 1.5 ", { size: 1.5 }],
  ["0", { size: 0 }],
  ["many", { size: "many" }],
  [" ", {}],
])("the number %j", (typed, values) => {
  const question = newId();
  enter(question, size, typed);
  expect(valuesOf(question, [size])).toEqual(values);
});

test("answers are described by the names that the user saw", () => {
  expect(describe([size, wet, fruit], { wet: false, fruit: ["p", "other"] })).toBe("WET: no · FRUIT: Pear, other");
});
