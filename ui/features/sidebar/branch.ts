import { onCleanup } from "solid-js";
import { ask } from "../../bridge/engine";
import { setWorkspace, workspace } from "../../state/navigation";
import { onChanged } from "../../state/query";

/** Updates the branch's name when the user switches branches outside Frond. */
export function keepBranchFresh() {
  async function refresh() {
    const before = workspace();
    if (!before) return;
    // A missing folder has no branch. The next action that needs the folder reports the error.
    const found = await ask({ type: "openWorkspace", dir: before.dir }).catch(() => null);
    const branch = found?.branch ?? null;
    if (workspace() === before && branch !== before.branch) setWorkspace({ ...before, branch });
  }

  addEventListener("focus", refresh);
  onCleanup(() => removeEventListener("focus", refresh));
  onChanged(["documents"], refresh);
}
