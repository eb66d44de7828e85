import { createSignal } from "solid-js";
import { storedComments } from "../comments/stored";

export type Comments = ReturnType<typeof createComments>;

/** A plan's unsent comments. */
export function createComments(plan: string) {
  const stored = storedComments(`comments:${plan}`);
  const { all, save } = stored;
  /** The comment whose field should take the focus. */
  const [focusRequest, setFocusRequest] = createSignal<{ index: number }>();

  return {
    ...stored,
    focusRequest,
    add(passage: string | null) {
      const waiting = all().findIndex((comment) => comment.passage === passage && comment.text.trim() === "");
      if (waiting < 0) save([...all(), { passage, text: "" }]);
      setFocusRequest({ index: waiting < 0 ? all().length - 1 : waiting });
    },
  };
}
