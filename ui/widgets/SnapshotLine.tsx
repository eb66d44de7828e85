import { Show } from "solid-js";
import type { SnapshotProgress } from "../bridge/model";
import { counted } from "../kit/format";
import "./snapshot-line.css";

/** How far the folder's first snapshot has come. Without one it takes no room. */
export function SnapshotLine(props: { progress: SnapshotProgress | null | undefined }) {
  return (
    <Show when={props.progress}>
      {(progress) => (
        <p class="snapshot-line hint">
          <progress aria-label="First snapshot" value={progress().done} max={Math.max(1, progress().total)} />
          <span class="clipped">Taking a first snapshot, so that turns can be undone</span>
          <span>
            {progress().done.toLocaleString("en")} of {counted(progress().total, "file")}
          </span>
        </p>
      )}
    </Show>
  );
}
