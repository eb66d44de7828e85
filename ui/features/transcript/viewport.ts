import { type Accessor, batch, createMemo, createSignal } from "solid-js";
import type { VirtualizerHandle } from "virtua/solid";
import { ask } from "../../bridge/engine";
import type { Direction, ItemId, SessionId } from "../../bridge/model";
import { dispatch, showError } from "../../state/errors";
import type { Items } from "../../state/items";
import { markedRectangle } from "./highlight";
import { buildRows, type Row, rowOf } from "./rows";

/** How near an edge of the viewed range, in pixels, the next page is asked for. */
const PAGING_DISTANCE = 600;
/** Scroll positions are fractional, so the bottom is never met exactly. */
const BOTTOM_TOLERANCE = 4;
/** Scrolling down to within this many pixels of the end is taken to mean the end, which a stream keeps moving. */
const FOLLOW_DISTANCE = 40;
/** How long a wheel event can take to change the scroll position. */
const WHEEL_LAG_MS = 300;
/** Up to this many items, the engine adds a page at one end without dropping one at the other. */
const MAX_ITEMS_BEFORE_DROPPING = 180;

const sizeOf = (element: Element) => `${element.clientWidth}×${element.clientHeight}`;

type Target = { id: ItemId; position: number; text?: string };

export type Viewport = ReturnType<typeof createViewport>;

/** Decides where the transcript is scrolled to: it follows the stream, pages, and finds items. */
export function createViewport(session: SessionId, items: Items, busy: Accessor<boolean>) {
  const [rows, setRows] = createSignal<Row[]>([]);
  const [shifting, setShifting] = createSignal(false);
  const [away, setAway] = createSignal(false);
  /** The item that the user last asked to see. */
  const [target, setTarget] = createSignal<Target>();
  const [isMarked, setIsMarked] = createSignal(false);
  const targetRow = createMemo(() => {
    const wanted = target();
    const item = wanted && rows().length > 0 ? items.find(wanted.id) : undefined;
    return item && rowOf(item, wanted?.text);
  });
  /** The target is held in the middle until its flash ends or the user scrolls. */
  const [revealed, setRevealed] = createSignal<ItemId>();

  /**
   * WebKit can report a height of 0 for a row that was just mounted. The virtualiser would then pass over it for good,
   * so such rows are kept mounted until they have been measured again.
   */
  const [collapsed, setCollapsed] = createSignal<number[]>([], { equals: (a, b) => a.join() === b.join() });

  let scroller: HTMLElement | undefined;
  let list: VirtualizerHandle | undefined;
  let following = true;
  let pausedUntil = 0;
  let lastTop = 0;
  let lastSize = "";
  let shown = { version: 0, from: 0, to: 0, busy: false };
  let paging = false;
  /** A button that the pointer is on. Following waits, so that it does not slide away before the click. */
  let hoveredButton: Element | null = null;

  const reachesEnd = () => items.range().to === items.range().total;
  const below = () => (scroller ? scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight : 0);

  /** Rebuilds the rows after a batch of events. */
  function update() {
    if (items.version() === shown.version && busy() === shown.busy) return;
    const { from, to } = items.range();
    const next = batch(() => buildRows(items, busy()));
    onScroll();
    if (from !== shown.from) shiftStart(next);
    setRows(next);
    // Removing rows can move the scroll position, which must not count as the user scrolling.
    if (from !== shown.from || to < shown.to) lastTop = scroller?.scrollTop ?? 0;
    // The whole upper half counts as near the start, because on a busy machine many items arrive before the page does.
    const nearStart = lastTop < Math.max(PAGING_DISTANCE, below());
    const overtaken = from > shown.from && !paging && !following && !revealed() && nearStart;
    if (from !== shown.from || to !== shown.to) paging = false;
    // The stream is about to push what the user is reading out of the range. Paging back makes the range stay.
    if (overtaken) page("earlier");
    shown = { version: items.version(), from, to, busy: busy() };
    centreRevealed();
    requestAnimationFrame(fillScreen);
  }

  /**
   * The virtualiser keeps the scroll position only if rows change at one end at a time, so the start is updated first.
   */
  function shiftStart(next: Row[]) {
    const places = new Map(rows().map((row, index) => [row, index]));
    const first = next.findIndex((row) => places.has(row));
    const kept = next[first];
    if (!kept) return;
    setShifting(true);
    setRows([...next.slice(0, first), ...rows().slice(places.get(kept))]);
    setShifting(false);
  }

  /** Handles the user's scrolling. The code's own scrolling updates `lastTop`, and so is not seen as movement here. */
  function onScroll() {
    if (!scroller) return;
    // A resized viewport drags the position along, and reports that before it reports its size.
    const moved = sizeOf(scroller) === lastSize ? scroller.scrollTop - lastTop : 0;
    lastTop = scroller.scrollTop;
    if (moved !== 0) setRevealed(undefined);
    if (moved < 0 && below() > BOTTOM_TOLERANCE) following = false;
    if (moved > 0 && below() <= FOLLOW_DISTANCE && reachesEnd() && performance.now() > pausedUntil) following = true;
    if (moved < 0 && !following && lastTop < PAGING_DISTANCE) page("earlier");
    if (moved > 0 && below() < PAGING_DISTANCE) page("later");
    updateAway();
  }

  function updateAway() {
    setAway(!reachesEnd() || (below() > FOLLOW_DISTANCE && (!following || hoveredButton?.isConnected === true)));
  }

  /** Call it once the content or the viewport has changed its size. */
  function onResize() {
    if (!scroller) return;
    lastSize = sizeOf(scroller);
    setCollapsed([...rows().keys()].filter((index) => list?.getItemSize(index) === 0));
    centreRevealed();
    if (below() <= BOTTOM_TOLERANCE && reachesEnd() && !revealed() && performance.now() > pausedUntil) following = true;
    const before = scroller.scrollTop;
    if (following && reachesEnd() && !hoveredButton?.isConnected) scroller.scrollTop = scroller.scrollHeight;
    lastTop = scroller.scrollTop;
    // The real event comes a frame later. The virtualiser would drop rows only then, causing a second paint.
    if (lastTop !== before) scroller.dispatchEvent(new Event("scroll"));
    updateAway();
  }

  /** Loads more if the items are too short to scroll, which happens when most are folded. */
  function fillScreen() {
    const { from, to } = items.range();
    const isShort = scroller && scroller.scrollHeight <= scroller.clientHeight;
    // A stream may fill the range before the engine hears this, and its end must not be dropped then.
    if (isShort && !paging && from > 0 && to - from <= MAX_ITEMS_BEFORE_DROPPING)
      void dispatch({ type: "page", direction: "fill" });
  }

  function page(direction: Direction) {
    if (paging || (direction === "earlier" ? items.range().from === 0 : reachesEnd())) return;
    paging = true;
    ask({ type: "page", direction }).catch((failure) => {
      paging = false;
      showError(failure);
    });
  }

  /** The virtualiser's own `scrollToIndex` cannot be called off, and would fight the user while a reply streams. */
  function centreRevealed() {
    const row = revealed() && targetRow();
    const index = row ? rows().indexOf(row) : -1;
    if (index < 0 || !list || !scroller) return;
    scroller.scrollTop = list.getItemOffset(index) + (list.getItemSize(index) - scroller.clientHeight) / 2;
    // A row may be taller than the viewport.
    const mark = markedRectangle();
    if (mark) scroller.scrollTop += mark.top - scroller.getBoundingClientRect().top - scroller.clientHeight / 2;
    lastTop = scroller.scrollTop;
  }

  return {
    rows,
    shifting,
    collapsed,
    /** Whether the end of the transcript is out of sight. */
    away,
    revealed,
    target,
    targetRow,
    /** Removes the marks from the target's text. Its row stays open. */
    unmark: () => setIsMarked(false),
    markedText: () => (isMarked() ? target()?.text : undefined),
    forgetRevealed: () => setRevealed(undefined),
    update,
    onScroll,
    onResize,
    page,
    attachScroller(element: HTMLElement) {
      scroller = element;
    },
    attachList(handle?: VirtualizerHandle) {
      list = handle;
    },
    /** Stops following the stream, because the user is interacting with something on screen. */
    stopFollowing() {
      following = false;
    },
    onWheel(event: WheelEvent) {
      if (event.deltaY >= 0 || lastTop === 0) return;
      following = false;
      pausedUntil = performance.now() + WHEEL_LAG_MS;
    },
    setHoveredButton(button: Element | null) {
      if (button === hoveredButton) return;
      hoveredButton = button;
      if (!button) onResize();
    },
    /** Asks a new connection for the part of the session that is in sight. */
    resume() {
      paging = false;
      const inSight = rows()
        .slice(list?.findItemIndex(lastTop))
        .find((row) => row.kind === "item" || row.kind === "block");
      const position = (inSight?.kind === "block" ? items.find(inSight.item) : inSight)?.position;
      // It fails if the session was deleted meanwhile, which the list of sessions tells.
      ask({ type: "view", session, around: following && reachesEnd() ? null : (position ?? null) }).catch(() => {});
    },
    jumpToEnd() {
      following = true;
      setRevealed(undefined);
      hoveredButton = null;
      if (reachesEnd()) onResize();
      else void dispatch({ type: "view", session, around: null });
    },
    isOnScreen(row: Row): boolean {
      const index = rows().indexOf(row);
      if (index < 0 || !list || !scroller) return false;
      const top = list.getItemOffset(index) - scroller.scrollTop;
      return top < scroller.clientHeight && top + list.getItemSize(index) > 0;
    },
    reveal({ id, position, text }: Target) {
      following = false;
      setTarget({ id, position, text });
      setIsMarked(true);
      setRevealed(id);
      // Until the effects have run, the last target's text is still marked, and would be centred.
      if (items.find(id)) queueMicrotask(onResize);
      else void dispatch({ type: "view", session, around: position });
    },
  };
}
