import { For, Show } from "solid-js";
import type { Extent, Review } from "../bridge/model";
import { counted } from "../kit/words";

type Gaps = Pick<Review, "unavailable" | "unrestorable" | "waiting">;

export function LineCounts(props: { of: { added: number; removed: number } }) {
  return (
    <span class="line-counts">
      <Show when={props.of.added}>
        <span class="added">+{props.of.added.toLocaleString("en")}</span>
      </Show>{" "}
      <Show when={props.of.removed}>
        <span class="removed">−{props.of.removed.toLocaleString("en")}</span>
      </Show>
    </span>
  );
}

export function UndoneMark(props: { extent: Extent }) {
  return (
    <Show when={props.extent !== "nothing"}>
      <span class="chip plain">{props.extent === "all" ? "Undone" : "Partly undone"}</span>
    </Show>
  );
}

const hasGaps = (gaps: Gaps) => gaps.waiting || gaps.unavailable !== null || gaps.unrestorable.length > 0;

/** What the snapshots do not cover. */
export function GapNotes(props: { gaps: Gaps }) {
  return (
    <Show when={hasGaps(props.gaps)}>
      <div class="gap-notes hint">
        <Show when={props.gaps.waiting}>
          <p>A command is still running, and may change more.</p>
        </Show>
        <Show when={props.gaps.unavailable}>
          <p>{props.gaps.unavailable}</p>
        </Show>
        <Show when={props.gaps.unrestorable.length}>
          {(count) => (
            <>
              <p>Undo cannot restore {counted(count(), "edit")}:</p>
              <ul>
                <For each={props.gaps.unrestorable}>
                  {(edit) => (
                    <li>
                      <code>{edit.path}</code> · {edit.reason}
                    </li>
                  )}
                </For>
              </ul>
            </>
          )}
        </Show>
      </div>
    </Show>
  );
}
