import ArrowDown from "lucide-solid/icons/arrow-down";
import { createEffect, createMemo, createSignal, onCleanup, onMount, Show } from "solid-js";
import { Virtualizer } from "virtua/solid";
import { Button, IconButton } from "../../kit/Button";
import { onDocument } from "../../kit/listen";
import type { Items } from "../../state/items";
import { useOpenSession } from "../../state/open-session";
import { openItemFold } from "../../widgets/Fold";
import { ActivityLine } from "./ActivityLine";
import { BlockView } from "./BlockView";
import { markText } from "./highlight";
import { ItemRow } from "./ItemRow";
import { RunRow } from "./RunRow";
import type { Row } from "./rows";
import { usePermissionShortcuts } from "./shortcuts";
import { TurnFooter } from "./TurnFooter";
import type { Viewport } from "./viewport";
import "./transcript.css";
import "./calls.css";

/** The height of `.transcript-start`. */
const START_MARGIN = 24;

export function Transcript(props: { items: Items; viewport: Viewport }) {
  const { session } = useOpenSession();
  const viewport = props.viewport;
  const pinned = createPinnedRows(viewport);
  let scroller!: HTMLDivElement;
  let content!: HTMLDivElement;

  onMount(() => {
    viewport.attachScroller(scroller);
    const observer = new ResizeObserver(viewport.onResize);
    observer.observe(scroller);
    observer.observe(content);
    onCleanup(() => observer.disconnect());
  });

  usePermissionShortcuts(props.items, viewport);

  function markWhileTarget(element: Element, row: Row) {
    const isTarget = createMemo(() => row === viewport.targetRow());
    createEffect(() => {
      if (!isTarget()) return;
      if (row.kind === "run") row.setOpen(true);
      const [id, text] = [viewport.target()?.id, viewport.markedText()];
      if (row.kind === "run" && id) openItemFold(id);
      if (text) markText(element, text, viewport.onResize);
    });
  }

  let pointer = "";
  function onMouseMove(event: MouseEvent) {
    // WebKit also reports a resting pointer when the page moves under it.
    const at = `${event.screenX},${event.screenY}`;
    if (at !== pointer) viewport.setHoveredButton(closest(event.target, ".row .button"));
    pointer = at;
  }

  function jumpOnEnd(event: KeyboardEvent) {
    if (event.key !== "End" || event.shiftKey || event.target !== scroller) return;
    event.preventDefault();
    viewport.jumpToEnd();
  }

  function onClick(event: MouseEvent) {
    const fold = closest(event.target, "summary")?.parentElement;
    if (!fold) return viewport.setHoveredButton(null);
    viewport.stopFollowing();
    // The transcript has made room for what opens only after the next frame.
    if (!fold.matches("[open]"))
      requestAnimationFrame(() => setTimeout(() => fold.scrollIntoView({ block: "nearest" })));
  }

  return (
    <div class="transcript">
      <div
        ref={scroller}
        class="transcript-scroller"
        role="log"
        aria-label="Transcript"
        aria-busy={session.activity === "working"}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit scrolls by keyboard only what can take the focus.
        tabIndex={0}
        onScroll={viewport.onScroll}
        on:wheel={{ passive: true, handleEvent: viewport.onWheel }}
        onKeyDown={jumpOnEnd}
        on:mousemove={onMouseMove}
        on:mouseleave={() => viewport.setHoveredButton(null)}
        on:click={onClick}
      >
        <div ref={content} class="column">
          <div class="transcript-start">
            <Show when={props.items.range().from > 0}>
              <Button look="quiet" onClick={() => viewport.page("earlier")}>
                Show earlier
              </Button>
            </Show>
          </div>
          <Virtualizer
            ref={viewport.attachList}
            scrollRef={scroller}
            data={viewport.rows()}
            shift={viewport.shifting()}
            keepMounted={[...pinned.indexes(), ...viewport.collapsed()]}
            startMargin={START_MARGIN}
            itemSize={56}
            bufferSize={400}
            // The virtualiser calls this before it has drawn the new sizes.
            onResize={() => queueMicrotask(viewport.onResize)}
          >
            {(row) => (
              <div
                ref={(element) => {
                  pinned.register(element, row);
                  markWhileTarget(element, row);
                }}
                class="row"
                classList={{ revealed: viewport.revealed() !== undefined && row === viewport.targetRow() }}
                onAnimationEnd={viewport.forgetRevealed}
              >
                {draw(row)}
              </div>
            )}
          </Virtualizer>
          <div class="transcript-end">
            <Show when={props.items.range().to < props.items.range().total}>
              <Button look="quiet" onClick={() => viewport.page("later")}>
                Show later
              </Button>
            </Show>
            <Show when={session.activity !== "idle"}>
              <ActivityLine />
            </Show>
          </div>
        </div>
      </div>
      <Show when={viewport.away()}>
        <IconButton label="Jump to the end" onClick={viewport.jumpToEnd}>
          <ArrowDown />
        </IconButton>
      </Show>
    </div>
  );
}

function draw(row: Row) {
  switch (row.kind) {
    case "block":
      return <BlockView slot={row} />;
    case "run":
      return <RunRow run={row} />;
    case "turn":
      return <TurnFooter turn={row} />;
    case "item":
      return <ItemRow item={row} />;
  }
}

function closest(target: EventTarget | null | undefined, selector: string): Element | null {
  const element = target instanceof Text ? target.parentElement : target;
  return element instanceof Element ? element.closest(selector) : null;
}

/** The rows that hold the selection or the focus. They stay mounted off screen, or both would be lost. */
function createPinnedRows(viewport: Viewport) {
  const rows = new WeakMap<Element, Row>();
  const [selected, setSelected] = createSignal<Row[]>([]);
  const [focused, setFocused] = createSignal<Row[]>([]);

  const rowsOf = (...nodes: (EventTarget | null)[]) =>
    nodes.flatMap((node) => {
      const element = closest(node, ".row");
      return (element && rows.get(element)) ?? [];
    });

  onDocument("selectionchange", () => {
    const selection = getSelection();
    const ends = selection && !selection.isCollapsed ? rowsOf(selection.anchorNode, selection.focusNode) : [];
    if (ends.length > 0) viewport.stopFollowing();
    if (ends.length + selected().length > 0) setSelected(ends);
  });

  onDocument("focusin", (event) => {
    // A row's menu is drawn outside the row, and would close with it.
    if (!closest(event.target, "[role=menu]")) setFocused(rowsOf(event.target));
    if (closest(event.target, ".row :is(input, textarea)")) viewport.stopFollowing();
  });

  function between(ends: Row[]): number[] {
    const places = ends.map((row) => viewport.rows().indexOf(row)).filter((place) => place >= 0);
    if (places.length === 0) return [];
    const first = Math.min(...places);
    return Array.from({ length: Math.max(...places) - first + 1 }, (_, offset) => first + offset);
  }

  return {
    register: (element: Element, row: Row) => rows.set(element, row),
    indexes: createMemo(() => [...between(selected()), ...between(focused())]),
  };
}
