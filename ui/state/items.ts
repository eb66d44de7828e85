import { type Accessor, batch, createMemo, createSignal } from "solid-js";
import type { Block, BodyView, Event, ItemId, ItemView, Splice, TurnId, TurnView } from "../bridge/model";

/**
 * Holds one Markdown block. It stays the same object while the block changes, so streaming redraws nothing around it.
 */
export type Slot = {
  kind: "block";
  item: ItemId;
  index: number;
  block: Accessor<Block>;
  set: (block: Block) => void;
  /** The slot of the same message's next block. */
  next: () => Slot | undefined;
};

/** One item of the transcript. Read its blocks from `slots`: those in `body` are not updated by streaming. */
export type Item = ReturnType<typeof createItem>;

/** A turn that has items in the viewed range. It is also the row of its own footer. */
export type Turn = ReturnType<typeof createTurn>;

export type Tool = Extract<BodyView, { kind: "tool" }>;

export type Items = ReturnType<typeof createItems>;

/** The viewed range of a transcript, kept as the engine's events describe it. */
export function createItems() {
  const [range, setRange] = createSignal({ from: 0, to: 0, total: 0 });
  const byId = new Map<ItemId, Item>();
  const turns = new Map<TurnId, Turn>();
  /** Increases when items or blocks are added or removed, but not when a block only grows. */
  const [version, setVersion] = createSignal(0);
  const bumpVersion = () => setVersion((count) => count + 1);

  function turnOf(id: TurnId): Turn {
    const turn = turns.get(id) ?? createTurn(id);
    turns.set(id, turn);
    return turn;
  }

  function dropTurnsOutOfRange() {
    const shown = new Set([...byId.values()].map((item) => item.turn));
    for (const id of turns.keys()) if (!shown.has(id)) turns.delete(id);
  }

  function applyOne(event: Event) {
    if (event.type === "range") {
      setRange({ from: event.from, to: event.to, total: event.total });
      for (const item of byId.values()) {
        if (item.position < event.from || item.position >= event.to) byId.delete(item.id);
      }
      bumpVersion();
    } else if (event.type === "item") {
      const item = byId.get(event.item.id) ?? createItem(event.item);
      item.replace(event.item.body);
      byId.set(item.id, item);
      bumpVersion();
    } else if (event.type === "blocks") {
      byId.get(event.item)?.splice(event.splice);
      if (event.splice.remove !== event.splice.insert.length) bumpVersion();
    } else if (event.type === "turn") {
      turnOf(event.turn.id).setView(event.turn);
    }
  }

  function apply(events: Event[]) {
    batch(() => events.forEach(applyOne));
    if (events.some((event) => event.type === "range")) dropTurnsOutOfRange();
  }

  const inOrder = createMemo(() => {
    version();
    return [...byId.values()].sort((a, b) => a.position - b.position);
  });

  return {
    range,
    version,
    apply,
    turnOf,
    inOrder,
    /** The session's last item, if the viewed range holds it. */
    last: createMemo(() => (range().to === range().total ? inOrder().at(-1) : undefined)),
    find(id: ItemId): Item | undefined {
      version();
      return byId.get(id);
    },
  };
}

function createItem(view: ItemView) {
  const [body, setBody] = createSignal(view.body);
  const current: Slot[] = [];
  const [slots, setSlots] = createSignal(current, { equals: false });

  function splice({ from, remove, insert }: Splice) {
    const inPlace = remove === insert.length;
    const blocks = inPlace ? insert : [...insert, ...current.slice(from + remove).map((slot) => slot.block())];
    blocks.forEach((block, offset) => {
      const slot = current[from + offset];
      if (slot) slot.set(block);
      else current.push(createSlot(view.id, current.length, block, slots));
    });
    if (inPlace) return;
    current.length = Math.min(current.length, from + blocks.length);
    setSlots(current);
  }

  function replace(next: BodyView) {
    setBody(next);
    splice({ from: 0, remove: current.length, insert: "blocks" in next ? next.blocks : [] });
  }

  const { id, position, turn, at } = view;
  return { kind: "item" as const, id, position, turn, at, body, slots, splice, replace };
}

function createTurn(id: TurnId) {
  const [view, setView] = createSignal<TurnView>();
  /** The agent's last message in this turn. */
  const [reply, setReply] = createSignal<Item>();
  return { kind: "turn" as const, id, view, setView, reply, setReply };
}

function createSlot(item: ItemId, index: number, first: Block, slots: Accessor<Slot[]>): Slot {
  const [block, set] = createSignal(first, {
    equals: (a, b) => a.html === b.html && a.needsHighlight === b.needsHighlight,
  });
  return { kind: "block", item, index, block, set, next: () => slots()[index + 1] };
}

/** The item's body, if it is of that kind. */
export function bodyOf<Kind extends BodyView["kind"]>(item: Item, kind: Kind) {
  const body = item.body();
  return body.kind === kind ? (body as Extract<BodyView, { kind: Kind }>) : undefined;
}
