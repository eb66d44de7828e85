import { For, Show } from "solid-js";
import type { ChangedFile, Doubt, Extent, Review } from "../../bridge/model";
import { formatNumber, pluralize } from "../../kit/format";

type Limitations = Pick<Review, "unavailable" | "unrestorable" | "waiting" | "interrupted">;

export const KINDS = { created: "New", edited: undefined, deleted: "Deleted", moved: "Moved" };

export function LineCounts(props: { of: { added: number; removed: number } }) {
  return (
    <span class="line-counts">
      <Show when={props.of.added}>
        <span class="added">+{formatNumber(props.of.added)}</span>
      </Show>{" "}
      <Show when={props.of.removed}>
        <span class="removed">−{formatNumber(props.of.removed)}</span>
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
    name: "By a command or you",
    meaning: "No edit tool reported this change. A command, or someone else, made it.",
  },
  also_edited: {
    name: "Partly by a command or you",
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

/** Says why a change may not be the agent's alone. Renders nothing if it certainly is. */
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

const hasGaps = (gaps: Limitations) =>
  gaps.waiting || gaps.interrupted || gaps.unavailable !== null || gaps.unrestorable.length > 0;

/** Explains what the list of changes may miss, and what Undo cannot restore. */
export function GapNotes(props: { gaps: Limitations }) {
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
              <p>Undo cannot restore {pluralize(count(), "edit")}:</p>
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

export const lineTotals = (files: ChangedFile[]) => ({
  added: files.reduce((sum, file) => sum + file.added, 0),
  removed: files.reduce((sum, file) => sum + file.removed, 0),
});
