import { createEffect, createMemo, createSignal, Index, type JSX, onCleanup, onMount, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Token } from "../../bridge/model";
import { arrowStep } from "../../kit/commands";
import { showError } from "../../state/errors";
import { isOn } from "./comments";
import { InlineComments } from "./InlineComments";
import { anchorOf, type Line, type Row, sideBySide, stretchesOf } from "./lines";
import type { ReviewState } from "./state";

/** Rows are drawn and coloured in chunks of this many, once they are near the screen. */
const CHUNK = 50;
const ROW_HEIGHT = 19;
/** How many lines above a chunk are parsed, in case a comment or a string begins there. */
const LEAD = 150;

type Props = {
  path: string;
  /** The whole file, if it is known. */
  text: string[];
  state: ReviewState;
  /** What goes under a line of the file as the agent left it. */
  under?: (line: number) => JSX.Element;
};

/** Consecutive lines of a diff. A line's number is the button that comments on it. */
export function DiffLines(props: Props & { lines: Line[]; oneSided?: boolean }) {
  const chunks = createMemo(() => {
    const rows =
      props.state.sideBySide() && !props.oneSided ? sideBySide(props.lines) : props.lines.map((line): Row => [line]);
    return Array.from({ length: Math.ceil(rows.length / CHUNK) }, (_, at) => rows.slice(at * CHUNK, (at + 1) * CHUNK));
  });
  return <Index each={chunks()}>{(rows, index) => <Chunk {...props} rows={rows()} isFirst={index === 0} />}</Index>;
}

function Chunk(props: Props & { rows: Row[]; isFirst: boolean }) {
  const lines = createMemo(() => [...new Set(props.rows.flat())].filter((line) => line !== undefined));
  const [isNear, setIsNear] = createSignal(false);
  const [tokens, setTokens] = createSignal(new Map<Line, Token[]>());
  const holdsRevealed =
    props.state.reveal?.path === props.path && lines().some((it) => it.after === props.state.reveal?.line);
  let chunk!: HTMLDivElement;

  onMount(() => {
    const root = chunk.closest(".change-list");
    const observer = new IntersectionObserver((seen) => seen.some((it) => it.isIntersecting) && setIsNear(true), {
      root,
      rootMargin: "600px",
    });
    observer.observe(chunk);
    onCleanup(() => observer.disconnect());
  });
  createEffect(() => {
    const asked = lines();
    if (isNear())
      colour(props.path, props.text, asked).then((found) => asked === lines() && setTokens(found), showError);
  });

  return (
    <div ref={chunk} class="code" style={{ "min-height": `${props.rows.length * ROW_HEIGHT}px` }}>
      <Show when={isNear() || holdsRevealed}>
        <Index each={props.rows}>
          {(row, index) => (
            <RowView {...props} row={row()} tokens={tokens()} isTabStop={props.isFirst && index === 0} />
          )}
        </Index>
      </Show>
    </div>
  );
}

/** Each side is coloured as a text of its own. */
async function colour(path: string, text: string[], lines: Line[]): Promise<Map<Line, Token[]>> {
  const first = (lines.find((line) => line.after)?.after ?? lines[0]?.before ?? 1) - 1;
  const before = text.slice(Math.max(0, first - LEAD), first);
  async function side(without: Line["kind"]) {
    const own = lines.filter((line) => line.kind !== without);
    const tokens = await ask({ type: "colour", path, before, lines: own.map((line) => line.text) });
    return own.map((line, index) => [line, tokens[index] ?? []] as const);
  }
  const sides = [...(lines.some((line) => line.kind === "removed") ? [side("added")] : []), side("removed")];
  return new Map((await Promise.all(sides)).flat());
}

function RowView(props: Props & { row: Row; tokens: Map<Line, Token[]>; isTabStop: boolean }) {
  const { comments } = props.state;
  const lines = () => [...new Set(props.row)].filter((line) => line !== undefined);
  const hasTwoSides = () => props.row.length === 2;

  const cell = (line: Line, side: number) => (
    <div class="hunk-line" data-change={line.kind}>
      <button
        type="button"
        class="gutter"
        disabled={!comments}
        aria-label={`Comment on ${line.kind === "same" ? "" : `${line.kind} `}line ${anchorOf(props.path, line).line}`}
        title={comments && "Comment on this line"}
        tabIndex={props.isTabStop ? 0 : -1}
        data-before={hasTwoSides() && side === 1 ? undefined : line.before}
        data-after={hasTwoSides() && side === 0 ? undefined : line.after}
        onClick={(event) => comments?.add(anchorOf(props.path, line), event.currentTarget)}
        onKeyDown={stepThroughLines}
      />
      <code>{paint(line, props.tokens.get(line) ?? [])}</code>
    </div>
  );

  return (
    <>
      <div classList={{ "side-by-side": hasTwoSides() }}>
        <Index each={props.row}>
          {(line, side) => (
            <Show when={line()} keyed fallback={<div class="no-line" />}>
              {(shown) => cell(shown, side)}
            </Show>
          )}
        </Index>
      </div>
      <Show when={Boolean(comments?.all().length) && comments}>
        {(all) => (
          <InlineComments
            comments={all()}
            isHere={(comment) => lines().some((line) => isOn(comment, anchorOf(props.path, line)))}
          />
        )}
      </Show>
      {props.row.at(-1)?.after !== undefined && props.under?.(props.row.at(-1)?.after ?? 0)}
    </>
  );
}

/** There are thousands of these, so they are plain nodes. A changed word has no colour, which its mark would make hard to read. */
function paint(line: Line, tokens: Token[]): (Node | string)[] {
  return stretchesOf(line, tokens).map(({ text, colour, changed }) =>
    colour || changed
      ? Object.assign(document.createElement(changed ? "mark" : "span"), {
          className: changed ? "" : colour,
          textContent: text,
        })
      : text,
  );
}

/** Tab stops once in each hunk, and the arrow keys lead from line to line. */
function stepThroughLines(event: KeyboardEvent & { currentTarget: HTMLElement }) {
  const step = arrowStep(event);
  if (!step) return;
  const gutters = [...(event.currentTarget.closest(".change-list")?.querySelectorAll<HTMLElement>(".gutter") ?? [])];
  const next = gutters[gutters.indexOf(event.currentTarget) + step];
  if (!next) return;
  event.preventDefault();
  next.focus({ preventScroll: true });
  next.scrollIntoView({ block: "nearest" });
}
