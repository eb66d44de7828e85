import { For, Show } from "solid-js";
import type { ChangedFile, Doubt, Extent, Review } from "../../bridge/model";
import { counted } from "../../kit/format";

type Gaps = Pick<Review, "unavailable" | "unrestorable" | "waiting" | "interrupted">;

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

const DOUBTS: Record<Doubt | "unreported", { name: string; meaning: string }> = {
  unreported: {
    name: "Unreported",
    meaning: "No edit tool reported this change. A command, or someone else, made it.",
  },
  also_edited: {
    name: "Partly unreported",
    meaning: "The agent's edits do not account for all of this change. A command, or someone else, made the rest.",
  },
  moved_in: {
    name: "Maybe the only copy",
    meaning: "It may be all that is left of something ignored, or from outside the folder.",
  },
  outside: {
    name: "Not from this turn",
    meaning: "The turn ran nothing that could write here. Undoing the turn leaves it alone.",
  },
  later: { name: "Changed later", meaning: "It changed after the last sign of the turn, maybe through later work." },
};

/** Absent from a change that is surely the agent's alone. */
export function DoubtMark(props: { file: ChangedFile }) {
  return (
    <Show when={props.file.doubt ?? (!props.file.reported && "unreported")}>
      {(doubt) => (
        <span class="chip plain" title={DOUBTS[doubt()].meaning}>
          {DOUBTS[doubt()].name}
        </span>
      )}
    </Show>
  );
}

const hasGaps = (gaps: Gaps) =>
  gaps.waiting || gaps.interrupted || gaps.unavailable !== null || gaps.unrestorable.length > 0;

/** What the snapshots do not cover. */
export function GapNotes(props: { gaps: Gaps }) {
  return (
    <Show when={hasGaps(props.gaps)}>
      <div class="gap-notes hint">
        <Show when={props.gaps.waiting}>
          <p>A command is still running, and may change more.</p>
        </Show>
        <Show when={props.gaps.interrupted}>
          <p>Frond ended during this turn, so these changes may include later work.</p>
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
