import { expect, test } from "vitest";
import { createViewport } from "../../ui/features/transcript/viewport";
import { createItems } from "../../ui/state/items";
import { fakeEngine, idle, item, mount, range, reply } from "./support";

/** A viewport 500 pixels high, at the bottom of 3,000 pixels of the items `from` to `to`. */
function open(from: number, to: number, total = to) {
  const received = fakeEngine({ page: () => undefined, view: () => undefined });
  let [top, height] = [2500, 3000];
  // happy-dom lays nothing out, so the test supplies the sizes.
  const scroller = Object.defineProperties(document.createElement("div"), {
    clientHeight: { value: 500 },
    scrollHeight: { get: () => height },
    scrollTop: { get: () => top, set: (to: number) => (top = Math.min(to, height - 500)) },
  });
  const items = mount(createItems);
  const viewport = mount(() => createViewport("session", items, () => true));
  viewport.attachScroller(scroller);
  items.apply([range(from, to, total), item(from, reply("First"))]);
  viewport.update();
  viewport.onResize();
  return {
    viewport,
    scroller,
    sent: () => idle().then(() => received),
    scrollTo(position: number) {
      scroller.scrollTop = position;
      viewport.onScroll();
    },
    grow() {
      height += 200;
      viewport.onResize();
    },
  };
}

test("the stream is followed only while the user is at the bottom", () => {
  const { viewport, scroller, scrollTo, grow } = open(0, 9);
  grow();
  expect([scroller.scrollTop, viewport.away()]).toEqual([2700, false]);
  scrollTo(2000);
  grow();
  expect([scroller.scrollTop, viewport.away()]).toEqual([2000, true]);
  scrollTo(2880);
  grow();
  expect([scroller.scrollTop, viewport.away()]).toEqual([3100, false]);
});

test("following waits while the pointer is on a button", () => {
  const { viewport, scroller, grow } = open(0, 9);
  viewport.setHoveredButton(document.body.appendChild(document.createElement("button")));
  grow();
  expect(scroller.scrollTop).toBe(2500);
  viewport.setHoveredButton(null);
  expect(scroller.scrollTop).toBe(2700);
});

test("scrolling near the top asks once for the earlier page", async () => {
  const { scrollTo, sent } = open(60, 120);
  scrollTo(1000);
  expect(await sent()).toEqual([]);
  scrollTo(500);
  scrollTo(400);
  expect(await sent()).toEqual([{ type: "page", direction: "earlier" }]);
});

test("nothing is asked for beyond the first item", async () => {
  const { scrollTo, sent } = open(0, 60);
  scrollTo(0);
  expect(await sent()).toEqual([]);
});

test("only what is outside the range is requested from the engine", async () => {
  const { viewport, sent } = open(60, 120, 500);
  viewport.reveal({ id: "i60", position: 60 });
  viewport.reveal({ id: "i7", position: 7 });
  viewport.jumpToEnd();
  expect(await sent()).toMatchObject([
    { type: "view", around: 7 },
    { type: "view", around: null },
  ]);
});
