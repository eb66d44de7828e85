import { createResource, Show } from "solid-js";
import { report } from "../app/trouble";
import { ask } from "../bridge/engine";
import { DiffView } from "../diff/DiffView";
import { scrollByKeys } from "../kit/focus";

/** Where the two sides of a conflict differ. */
export function Differences(props: { theirs: string; mine: string }) {
  const [diff] = createResource(
    () => ({ old: props.theirs, new: props.mine }),
    (texts) => ask({ type: "compare", ...texts }).catch(report),
  );
  return (
    <div class="theirs" ref={scrollByKeys}>
      <Show when={diff.latest}>{(diff) => <DiffView diff={diff()} caption="− on disk, + in your version" />}</Show>
    </div>
  );
}
