import { createSignal } from "solid-js";
import type { BodyView } from "../bridge/model";
import type { Item, Slot } from "./items";
import { isAsking, planOf } from "./permission";

/** Thoughts and tool calls in a row, folded into one line. */
export type Run = ReturnType<typeof createRun>;

/** What the virtualiser mounts. A row is the same object for as long as it is in the viewed range. */
export type Row = Slot | Item | Run;

const folds = (body: BodyView) =>
  body.kind === "thought" || (body.kind === "tool" && !isAsking(body.call) && !planOf(body.call));

function createRun() {
  const [steps, setSteps] = createSignal<Item[]>([], {
    equals: (a, b) => a.length === b.length && a.every((step, index) => step === b[index]),
  });
  const [open, setOpen] = createSignal(false);
  return { kind: "run" as const, steps, setSteps, open, setOpen };
}

/** Remembers each step's run, so that a run that gains or loses steps at either end stays the same row. */
const runs = new WeakMap<Item, Run>();

export function layOut(items: Item[]): Row[] {
  const rows: Row[] = [];
  const taken = new Set<Run>();
  let steps: Item[] = [];

  function endRun() {
    if (steps.length === 0) return;
    const run = steps.map((step) => runs.get(step)).find((known) => known && !taken.has(known)) ?? createRun();
    for (const step of steps) runs.set(step, run);
    run.setSteps(steps);
    taken.add(run);
    rows.push(run);
    steps = [];
  }

  for (const item of items) {
    const body = item.body();
    if (folds(body)) {
      steps.push(item);
    } else if (body.kind !== "agent") {
      endRun();
      rows.push(item);
    } else {
      // A message of white space has no blocks, and does not cut a run in two.
      if (item.slots().length > 0) endRun();
      for (const slot of item.slots()) rows.push(slot);
    }
  }
  endRun();
  return rows;
}
