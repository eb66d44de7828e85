import { type Accessor, createMemo, Index, type JSX, Show } from "solid-js";
import type { Hunk } from "../../bridge/model";
import { arrowStep } from "../../kit/commands";
import type { LineComments } from "./comments";

type NumberedLine = { kind: "same" | "added" | "removed"; text: string; before?: number; after?: number };

function numbered({ lines, oldStart, newStart }: Hunk): NumberedLine[] {
  let [before, after] = [oldStart, newStart];
  return lines
    .filter((line) => line.kind !== "gap")
    .map(({ kind, text }) => ({
      kind,
      text,
      before: kind === "added" ? undefined : before++,
      after: kind === "removed" ? undefined : after++,
    }));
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

/** One run of changed lines. A line's numbers are the button that comments on it. */
export function HunkView(props: {
  path: string;
  hunk: Hunk;
  comments: LineComments;
  /** What goes under a line of the file as the agent left it. */
  children: (line: Accessor<number>) => JSX.Element;
}) {
  const lines = createMemo(() => numbered(props.hunk));

  return (
    <div class="hunk" classList={{ undone: props.hunk.undone }}>
      <Index each={lines()}>
        {(line, index) => {
          const anchor = () => {
            const { kind, text, before, after } = line();
            return { path: props.path, line: after ?? before ?? 0, removed: kind === "removed", code: text };
          };
          return (
            <>
              <div class="hunk-line" data-change={line().kind} classList={{ commented: props.comments.has(anchor()) }}>
                <button
                  type="button"
                  class="gutter"
                  aria-label={`Comment on ${line().kind === "same" ? "" : `${line().kind} `}line ${anchor().line}`}
                  title="Comment on this line"
                  tabIndex={index === 0 ? 0 : -1}
                  data-before={line().before}
                  data-after={line().after}
                  onClick={(event) => props.comments.add(anchor(), event.currentTarget)}
                  onKeyDown={stepThroughLines}
                />
                <code>{line().text}</code>
              </div>
              <Show when={line().after}>{(after) => props.children(after)}</Show>
            </>
          );
        }}
      </Index>
    </div>
  );
}
