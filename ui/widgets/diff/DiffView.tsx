import { Index, type JSX } from "solid-js";
import type { Diff } from "../../bridge/model";
import { makeKeyboardScrollable } from "../../kit/focus";
import "./diff.css";

/** Changed lines, under the file's path or under `caption`. */
export function DiffView(props: { diff: Diff; caption?: JSX.Element }) {
  return (
    <figure class="listing diff">
      <figcaption>
        {props.caption ?? <code>{props.diff.path}</code>}
        <span class="added">+{props.diff.added}</span>
        <span class="removed">−{props.diff.removed}</span>
      </figcaption>
      <pre ref={makeKeyboardScrollable}>
        <Index each={props.diff.lines}>
          {(line, index) => {
            const text = () => {
              const shown = line();
              return shown.kind === "gap" ? "⋯" : shown.text;
            };
            return (
              <span data-line={line().kind} data-number={props.diff.numbers?.[index] || undefined}>
                {text()}
              </span>
            );
          }}
        </Index>
      </pre>
    </figure>
  );
}
