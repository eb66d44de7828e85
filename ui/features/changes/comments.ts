import { createSignal } from "solid-js";
import { ask } from "../../bridge/engine";
import type { LineComment, SessionId } from "../../bridge/model";
import { preferences, setPreference } from "../../state/preferences";

/** The line that a comment is on. */
export type Anchor = Omit<LineComment, "text">;

export type LineComments = ReturnType<typeof createLineComments>;

/** The code is compared too, because the same line number can mean different lines in different turns. */
const isOn = (comment: LineComment, { path, line, removed, code }: Anchor) =>
  comment.line === line && comment.path === path && comment.removed === removed && comment.code === code;

const isNonEmpty = (comment: LineComment) => comment.text.trim() !== "";

/** A session's unsent comments. Every keystroke is stored as a preference, so they survive a restart. */
export function createLineComments(session: SessionId) {
  const key = `lineComments:${session}` as const;
  const all = () => preferences[key] ?? [];
  const save = (comments: LineComment[]) => setPreference(key, comments.length > 0 ? comments : undefined);
  const nonEmpty = () => all().filter(isNonEmpty);
  /** The comment whose field should take the focus, and the control to return the focus to afterwards. */
  const [focusRequest, setFocusRequest] = createSignal<{ index: number; from: HTMLElement }>();

  return {
    all,
    nonEmpty,
    focusRequest,
    has: (anchor: Anchor) => all().some((comment) => isOn(comment, anchor)),
    add(anchor: Anchor, from: HTMLElement) {
      const kept = nonEmpty();
      const index = kept.findIndex((comment) => isOn(comment, anchor));
      save(index < 0 ? [...kept, { ...anchor, text: "" }] : kept);
      setFocusRequest({ index: index < 0 ? kept.length : index, from });
    },
    edit: (index: number, text: string) => save(all().map((it, at) => (at === index ? { ...it, text } : it))),
    remove: (index: number) => save(all().toSpliced(index, 1)),
    /** Comments that are added or edited during the request are kept. */
    async send() {
      const comments = nonEmpty();
      await ask({ type: "commentOnChanges", session, comments });
      save(nonEmpty().filter((comment) => !comments.includes(comment)));
    },
  };
}
