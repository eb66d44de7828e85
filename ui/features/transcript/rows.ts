import { createSignal } from "solid-js";
import type { BodyView } from "../../bridge/model";
import { parseHtml } from "../../kit/Markdown";
import { containsText } from "../../kit/text-ranges";
import { bodyOf, type Item, type Items, type Slot, type Turn } from "../../state/items";
import { awaitsPermission, interventionIn, planOf } from "../../state/permission";
import { failureOf } from "./summary";

/** Consecutive thoughts and tool calls, folded into one line. */
export type Run = ReturnType<typeof createRun>;

/** What the virtualiser mounts. A row is the same object for as long as it is in the viewed range. */
export type Row = Slot | Item | Run | Turn;

const isFoldable = (body: BodyView) =>
  body.kind === "thought" ||
  (body.kind === "tool" && !awaitsPermission(body.call) && !planOf(body.call) && !interventionIn(body.call));

const sameItems = (a: Item[], b: Item[]) => a.length === b.length && a.every((item, index) => item === b[index]);

function createRun() {
  const [steps, setSteps] = createSignal<Item[]>([], { equals: sameItems });
  /** The calls of subagents, by the step that started each. */
  const [delegated, setDelegated] = createSignal(new Map<Item, Item[]>());
  /** The time of the next item of the same turn. */
  const [endedAt, setEndedAt] = createSignal<string>();
  const [open, setOpen] = createSignal(false);
  return { kind: "run" as const, steps, setSteps, delegated, setDelegated, endedAt, setEndedAt, open, setOpen };
}

/** Remembers each step's run, so that a run that gains or loses steps at either end stays the same row. */
const runs = new WeakMap<Item, Run>();

/**
 * The last items of finished turns. A new turn makes the session busy before its first item arrives, and the previous
 * footer must not disappear meanwhile.
 */
const endings = new WeakSet<Item>();

/** A subagent's call goes under the call that started it, unless it needs the user. */
function groupByParent(items: Item[]): Map<Item, Item[]> {
  const calls = new Map<string, Item>();
  const groups = new Map<Item, Item[]>();
  for (const item of items) {
    const call = isFoldable(item.body()) ? bodyOf(item, "tool")?.call : undefined;
    if (!call) continue;
    const parent = call.parent === null ? undefined : calls.get(call.parent);
    if (parent) groups.set(parent, [...(groups.get(parent) ?? []), item]);
    calls.set(call.callId, item);
  }
  return groups;
}

/** `busy` says whether the session's last turn still runs. */
export function buildRows({ inOrder, range, turnOf }: Items, busy: boolean): Row[] {
  const items = inOrder();
  const rows: Row[] = [];
  const taken = new Set<Run>();
  const delegated = groupByParent(items);
  const grouped = new Set([...delegated.values()].flat());
  let steps: Item[] = [];
  const lastItems = new Map(items.map((item) => [item.turn, item]));
  const replies = new Map<Item["turn"], Item>();
  const latest = items.findLast((item) => item.turn)?.turn;

  function endRun(next?: Item) {
    if (steps.length === 0) return;
    const run = steps.map((step) => runs.get(step)).find((known) => known && !taken.has(known)) ?? createRun();
    for (const step of steps) runs.set(step, run);
    run.setSteps(steps);
    run.setDelegated(delegated);
    run.setEndedAt(next?.turn === steps[0]?.turn ? next?.at : undefined);
    taken.add(run);
    rows.push(run);
    steps = [];
  }

  function endTurn(turn: Turn, last: Item) {
    // The turn may go on beyond the range.
    if (turn.id === latest && range().to < range().total) return;
    if (turn.id !== latest || !busy) endings.add(last);
    if (!endings.has(last)) return;
    endRun();
    turn.setReply(replies.get(turn.id));
    rows.push(turn);
  }

  function endsInDenial(): boolean {
    const call = steps.map((step) => bodyOf(step, "tool")?.call).findLast(Boolean);
    return call !== undefined && failureOf(call) === "denied";
  }

  function addItem(item: Item) {
    const body = item.body();
    if (isFoldable(body)) {
      steps.push(item);
    } else if (body.kind === "notice" && body.text === "Stopped." && item.turn !== latest && endsInDenial()) {
      // The denial says why the turn ended.
    } else if (body.kind !== "agent") {
      endRun(item);
      rows.push(item);
    } else if (item.slots().length > 0) {
      // A message of white space has no blocks, and does not cut a run in two.
      endRun(item);
      replies.set(item.turn, item);
      for (const slot of item.slots()) rows.push(slot);
    }
  }

  for (const item of items) {
    if (!grouped.has(item)) addItem(item);
    if (item.turn && lastItems.get(item.turn) === item) endTurn(turnOf(item.turn), item);
  }
  endRun();
  return rows;
}

/** The row that shows an item. In a reply, that is the block that holds `text`. */
export function rowOf(item: Item, text: string | undefined): Row {
  if (item.body().kind !== "agent") return (isFoldable(item.body()) && runs.get(item)) || item;
  const textOf = (slot: Slot) => parseHtml(slot.block().html.replaceAll("<br>", "\n")).textContent ?? "";
  const holder = text && item.slots().find((slot) => containsText(textOf(slot), text));
  return holder || item.slots()[0] || item;
}
