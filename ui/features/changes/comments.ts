import { createSignal } from "solid-js";
import { ask } from "../../bridge/engine";
import type { LineComment, SessionId } from "../../bridge/model";
import { storedComments } from "../../widgets/comments/stored";

/** The line that a comment is on. */
export type Anchor = Omit<LineComment, "text">;

export type LineComments = ReturnType<typeof createLineComments>;

/** The code is compared too, because the same line number can mean different lines in different turns. */
const isOn = (comment: LineComment, { path, line, removed, code }: Anchor) =>
  comment.line === line && comment.path === path && comment.removed === removed && comment.code === code;

/** A session's unsent comments. */
export function createLineComments(session: SessionId) {
  const stored = storedComments(`lineComments:${session}`);
  const { all, save, nonEmpty } = stored;
  /** The comment whose field should take the focus, and the control to return the focus to afterwards. */
  const [focusRequest, setFocusRequest] = createSignal<{ index: number; from: HTMLElement }>();

  return {
    ...stored,
    focusRequest,
    has: (anchor: Anchor) => all().some((comment) => isOn(comment, anchor)),
    add(anchor: Anchor, from: HTMLElement) {
      const kept = nonEmpty();
      const index = kept.findIndex((comment) => isOn(comment, anchor));
      save(index < 0 ? [...kept, { ...anchor, text: "" }] : kept);
      setFocusRequest({ index: index < 0 ? kept.length : index, from });
    },
    async send() {
      const comments = nonEmpty();
      await ask({ type: "commentOnChanges", session, comments });
      stored.removeSent(comments);
    },
  };
}
