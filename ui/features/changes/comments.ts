import { createSignal } from "solid-js";
import { ask } from "../../bridge/engine";
import type { LineComment, SessionId } from "../../bridge/model";
import { prefer, preferences } from "../../state/preferences";

/** The line that a comment is on. */
export type Anchor = Omit<LineComment, "text">;

export type LineComments = ReturnType<typeof createLineComments>;

/** The code counts too, because each turn numbers a file's lines in its own way. */
const isOn = (comment: LineComment, { path, line, removed, code }: Anchor) =>
  comment.line === line && comment.path === path && comment.removed === removed && comment.code === code;

const isWritten = (comment: LineComment) => comment.text.trim() !== "";

/** A session's unsent comments. Each keystroke goes into a preference, so nothing but sending or removing ends one. */
export function createLineComments(session: SessionId) {
  const key = `lineComments:${session}` as const;
  const all = () => preferences[key] ?? [];
  const store = (comments: LineComment[]) => prefer(key, comments.length > 0 ? comments : undefined);
  const written = () => all().filter(isWritten);
  /** The comment that the user was last asked to write, and the control that asked for it. */
  const [begun, setBegun] = createSignal<{ index: number; from: HTMLElement }>();

  return {
    all,
    written,
    begun,
    has: (anchor: Anchor) => all().some((comment) => isOn(comment, anchor)),
    begin(anchor: Anchor, from: HTMLElement) {
      const kept = written();
      const index = kept.findIndex((comment) => isOn(comment, anchor));
      store(index < 0 ? [...kept, { ...anchor, text: "" }] : kept);
      setBegun({ index: index < 0 ? kept.length : index, from });
    },
    reword: (index: number, text: string) => store(all().map((it, at) => (at === index ? { ...it, text } : it))),
    remove: (index: number) => store(all().toSpliced(index, 1)),
    /** Keeps what was typed while the others were on their way. */
    async send() {
      const comments = written();
      await ask({ type: "commentOnChanges", session, comments });
      store(written().filter((comment) => !comments.includes(comment)));
    },
  };
}
