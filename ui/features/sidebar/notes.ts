import { createMemo, onCleanup } from "solid-js";
import { subscribe } from "../../bridge/engine";
import { refreshJfyiQueries } from "../../state/jfyi/query";
import { route } from "../../state/navigation";
import { newestFirst } from "../../state/sessions";

/** Whether a note may be written at any moment, so that the count of new ones is worth polling. */
export function createNotesExpected() {
  const expected = createMemo(
    () => route()?.page === "profile" || newestFirst().some(({ activity }) => activity !== "idle"),
  );
  // The last turn may have left one as it ended, and so may an undo.
  onCleanup(subscribe(() => queueMicrotask(() => expected() || refreshJfyiQueries())));
  return expected;
}
