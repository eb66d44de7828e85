import { batch, createSignal } from "solid-js";
import type { VirtualizerHandle } from "virtua/solid";
import { report, tell } from "../app/trouble";
import { ask } from "../bridge/engine";
import type { Direction, ItemId, SessionId } from "../bridge/model";
import type { Items } from "./items";
import { layOut, type Row } from "./rows";

/** How near an edge of the viewed range, in pixels, the next page is asked for. */
const PAGING_DISTANCE = 600;
/** Scroll positions are fractional, so the bottom is never met exactly. */
const SLACK = 4;
/** Up to this many items, the engine adds a page at one end without dropping one at the other. */
const ROOM_FOR_A_PAGE = 180;

export type Viewport = ReturnType<typeof createViewport>;

/** Decides where the transcript is scrolled to: it follows the stream, pages, and finds cards. */
export function createViewport(session: SessionId, items: Items) {
  const [rows, setRows] = createSignal<Row[]>([]);
  const [shifting, setShifting] = createSignal(false);
  const [away, setAway] = createSignal(false);
  const [revealed, setRevealed] = createSignal<ItemId>();

  let scroller: HTMLElement | undefined;
  let list: VirtualizerHandle | undefined;
  let following = true;
  let lastTop = 0;
  let shown = { shape: 0, from: 0, to: 0 };
  let paging = false;
  let sought: ItemId | undefined;
  /** A button that the pointer is on. Following waits, so that it does not slide away before the click. */
  let aimedAt: Element | null = null;

  const reachesEnd = () => items.range().to === items.range().total;
  const below = () => (scroller ? scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight : 0);

  /** Shows what the last batch of events changed. */
  function update() {
    if (items.shape() === shown.shape) return;
    const { from, to } = items.range();
    const next = batch(() => layOut(items.inOrder()));
    if (from !== shown.from) shiftStart(next);
    setRows(next);
    const overtaken = from > shown.from && !paging && !following && !sought && lastTop < PAGING_DISTANCE;
    if (from !== shown.from || to !== shown.to) paging = false;
    // The stream is about to push what the user is reading out of the range. Paging back makes the range stay.
    if (overtaken) page("earlier");
    shown = { shape: items.shape(), from, to };
    scrollToSought();
    requestAnimationFrame(fillScreen);
  }

  /** The virtualiser holds the reader's place only if rows come and go at one end at a time. */
  function shiftStart(next: Row[]) {
    const places = new Map(rows().map((row, index) => [row, index]));
    const first = next.findIndex((row) => places.has(row));
    const kept = next[first];
    if (!kept) return;
    noteScroll();
    setShifting(true);
    setRows([...next.slice(0, first), ...rows().slice(places.get(kept))]);
    setShifting(false);
    lastTop = scroller?.scrollTop ?? 0;
  }

  /** Reacts to the user's scrolling. Every other move is written to `lastTop` as it is made. */
  function noteScroll() {
    if (!scroller) return;
    const moved = scroller.scrollTop - lastTop;
    lastTop = scroller.scrollTop;
    if (moved < 0 && below() > SLACK) following = false;
    if (moved > 0 && below() <= SLACK && reachesEnd()) following = true;
    if (moved < 0 && !following && lastTop < PAGING_DISTANCE) page("earlier");
    if (moved > 0 && below() < PAGING_DISTANCE) page("later");
    noteDistance();
  }

  function noteDistance() {
    setAway(!reachesEnd() || (below() > 40 && (!following || aimedAt?.isConnected === true)));
  }

  /** Call it once the content or the viewport has changed its size. */
  function noteResize() {
    if (!scroller) return;
    if (below() <= SLACK && reachesEnd() && !sought) following = true;
    if (following && reachesEnd() && !aimedAt?.isConnected) scroller.scrollTop = scroller.scrollHeight;
    lastTop = scroller.scrollTop;
    noteDistance();
  }

  /** Folded runs can leave a whole page too short to scroll. */
  function fillScreen() {
    const { from, to } = items.range();
    if (scroller && scroller.scrollHeight <= scroller.clientHeight && to - from <= ROOM_FOR_A_PAGE) page("earlier");
  }

  function page(direction: Direction) {
    if (paging || (direction === "earlier" ? items.range().from === 0 : reachesEnd())) return;
    paging = true;
    ask({ type: "page", direction }).catch((failure) => {
      paging = false;
      report(failure);
    });
  }

  function scrollToSought() {
    const card = sought && items.find(sought);
    if (!card) return;
    sought = undefined;
    following = false;
    setRevealed(card.id);
    list?.scrollToIndex(rows().indexOf(card), { align: "center" });
  }

  return {
    rows,
    shifting,
    /** Whether the end of the transcript is out of sight. */
    away,
    /** The card that the rail last pointed at. */
    revealed,
    forgetRevealed: () => setRevealed(undefined),
    update,
    noteScroll,
    noteResize,
    page,
    attachScroller(element: HTMLElement) {
      scroller = element;
    },
    attachList(handle?: VirtualizerHandle) {
      list = handle;
    },
    /** Stays put, because the user has turned to something on screen. */
    stopFollowing() {
      following = false;
    },
    aimAt(button: Element | null) {
      if (button === aimedAt) return;
      aimedAt = button;
      if (!button) noteResize();
    },
    jumpToEnd() {
      following = true;
      sought = undefined;
      aimedAt = null;
      if (reachesEnd()) noteResize();
      else void tell({ type: "view", session, around: null });
    },
    reveal(card: { id: ItemId; position: number }) {
      sought = card.id;
      following = false;
      scrollToSought();
      if (sought) void tell({ type: "view", session, around: card.position });
    },
  };
}
