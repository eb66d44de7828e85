import { createResource, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import { scrollByKeys } from "../../kit/focus";
import { report } from "../../state/errors";
import { DiffView } from "../diff/DiffView";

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
