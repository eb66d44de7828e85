import { createSignal } from "solid-js";
import { ask } from "../../bridge/engine";
import type { LineComment, SessionId } from "../../bridge/model";
import { storedComments } from "../../widgets/comments/stored";

/** The line that a comment is on. */
export type Anchor = Omit<LineComment, "text">;

export type LineComments = ReturnType<typeof createLineComments>;

/** The code is compared too, because the same line number can mean different lines in different turns. */
export const isOn = (comment: LineComment, { path, line, removed, code }: Anchor) =>
  comment.line === line && comment.path === path && comment.removed === removed && comment.code === code;

/** A session's unsent comments. */
export function createLineComments(session: SessionId) {
  const stored = storedComments(`lineComments:${session}`);
  const { all, save, nonEmpty } = stored;
  /** The comment whose field should take the focus, and the control to return the focus to afterwards. */
  const [focusRequest, setFocusRequest] = createSignal<{ index: number; from?: HTMLElement }>();
  let sending: Promise<void> | undefined;

  async function send() {
    const comments = nonEmpty();
    await ask({ type: "commentOnChanges", session, comments });
    stored.removeSent(comments);
  }

  return {
    ...stored,
    focus: (index: number) => setFocusRequest({ index }),
    /** A request is answered once, or a field would take the focus whenever it scrolls back in. */
    takeFocusRequest(index: number) {
      const request = focusRequest();
      if (request?.index !== index) return undefined;
      setFocusRequest(undefined);
      return request;
    },
    /** Moves the comments on a file to where their code now stands, if it stands in one place only. */
    follow(path: string, lines: Anchor[]) {
      const moved = all().map((comment) => {
        const same = comment.path === path ? lines.filter((it) => isOn(comment, { ...it, line: comment.line })) : [];
        return same.length === 1 && same[0] && same[0].line !== comment.line
          ? { ...comment, line: same[0].line }
          : comment;
      });
      if (moved.some((comment, index) => comment !== all()[index])) save(moved);
    },
    /** Adds another agent's findings, but none twice. */
    addAll(found: LineComment[]) {
      const isNew = (comment: LineComment) => !all().some((it) => isOn(it, comment) && it.text === comment.text);
      save([...nonEmpty(), ...found.filter(isNew).map((comment) => ({ ...comment }))]);
    },
    add(anchor: Anchor, from: HTMLElement) {
      const kept = nonEmpty();
      const index = kept.findIndex((comment) => isOn(comment, anchor));
      save(index < 0 ? [...kept, { ...anchor, text: "" }] : kept);
      setFocusRequest({ index: index < 0 ? kept.length : index, from });
    },
    send() {
      sending ??= send().finally(() => {
        sending = undefined;
      });
      return sending;
    },
  };
}
