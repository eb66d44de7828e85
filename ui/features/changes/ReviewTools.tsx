import ChevronsDownUp from "lucide-solid/icons/chevrons-down-up";
import ChevronsUpDown from "lucide-solid/icons/chevrons-up-down";
import Columns2 from "lucide-solid/icons/columns-2";
import FolderTree from "lucide-solid/icons/folder-tree";
import { createMemo, type JSX, Show } from "solid-js";
import { IconButton } from "../../kit/Button";
import { formatNumber, pluralize } from "../../kit/format";
import { setPreference } from "../../state/preferences";
import { LineCounts, lineTotals } from "./marks";
import type { ReviewState } from "./state";

/** A review's totals, and how it is shown. Its children act on the changes. */
export function ReviewTools(props: {
  state: ReviewState;
  hasTree: boolean;
  onTree: (shown: boolean) => void;
  children: JSX.Element;
}) {
  const { state } = props;
  const viewed = createMemo(() => state.files().filter(state.isViewed).length);
  const isAllOpen = createMemo(() => state.files().every(state.isOpen));

  return (
    <div class="change-line review-tools">
      <span class="change-tools">
        <IconButton label="File tree" aria-pressed={props.hasTree} onClick={() => props.onTree(!props.hasTree)}>
          <FolderTree />
        </IconButton>
        <IconButton
          label="Side by side"
          aria-pressed={state.sideBySide()}
          onClick={() => setPreference("sideBySide", !state.sideBySide())}
        >
          <Columns2 />
        </IconButton>
        <IconButton label={isAllOpen() ? "Collapse all" : "Expand all"} onClick={() => state.setAllOpen(!isAllOpen())}>
          <Show when={isAllOpen()} fallback={<ChevronsUpDown />}>
            <ChevronsDownUp />
          </Show>
        </IconButton>
      </span>
      <span class="change-count">{pluralize(state.files().length, "file")}</span>
      <LineCounts of={lineTotals(state.files())} />
      <span
        class="hint clipped"
        title="J and K step through the files, N and P through the hunks. V marks a file as viewed."
      >
        {viewed() > 0 ? `${formatNumber(viewed())} viewed` : <span class="tip">Click a line's number to comment</span>}
      </span>
      <span class="change-tools">{props.children}</span>
    </div>
  );
}
