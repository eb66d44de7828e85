import { createResource, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import { makeKeyboardScrollable } from "../../kit/focus";
import { showError } from "../../state/errors";
import { DiffView } from "../diff/DiffView";

/** Where the two sides of a conflict differ. */
export function ConflictDiff(props: { theirs: string; mine: string }) {
  const [diff] = createResource(
    () => ({ old: props.theirs, new: props.mine }),
    (texts) => ask({ type: "compare", ...texts }).catch(showError),
  );
  return (
    <div class="conflict-diff" ref={makeKeyboardScrollable}>
      <Show when={diff.latest}>{(diff) => <DiffView diff={diff()} caption="− on disk, + in your version" />}</Show>
    </div>
  );
}
