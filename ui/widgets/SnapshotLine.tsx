import { Show } from "solid-js";
import type { SnapshotProgress } from "../bridge/model";
import { formatNumber, pluralize } from "../kit/format";
import "./snapshot-line.css";

/** The progress of the folder's first snapshot. Renders nothing when none is being taken. */
export function SnapshotLine(props: { progress: SnapshotProgress | null | undefined }) {
  return (
    <Show when={props.progress}>
      {(progress) => (
        <p class="snapshot-line hint">
          <progress aria-label="First snapshot" value={progress().done} max={Math.max(1, progress().total)} />
          <span class="clipped">Taking a first snapshot, so that turns can be undone</span>
          <span>
            {formatNumber(progress().done)} of {pluralize(progress().total, "file")}
          </span>
        </p>
      )}
    </Show>
  );
}
