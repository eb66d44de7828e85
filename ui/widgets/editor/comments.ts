import { createSignal } from "solid-js";
import type { Comment } from "../../bridge/model";
import { preferences, setPreference } from "../../state/preferences";
import type { Buffer } from "./buffer";

export type Comments = ReturnType<typeof createComments>;

/** A plan's unsent comments. Every keystroke is stored as a preference, so they survive a restart. */
export function createComments(buffer: Buffer) {
  const key = `comments:${buffer.project}:${buffer.key.name}` as const;
  const all = () => preferences[key] ?? [];
  const save = (comments: Comment[]) => setPreference(key, comments.length > 0 ? comments : undefined);
  const isBlank = (comment: Comment) => comment.text.trim() === "";
  /** The index of the comment whose field should take the focus. */
  const [focusRequest, setFocusRequest] = createSignal<number | undefined>(undefined, { equals: false });

  return {
    all,
    focusRequest,
    nonEmpty: () => all().filter((comment) => !isBlank(comment)),
    add(passage: string | null) {
      const waiting = all().findIndex((comment) => comment.passage === passage && isBlank(comment));
      if (waiting < 0) save([...all(), { passage, text: "" }]);
      setFocusRequest(waiting < 0 ? all().length - 1 : waiting);
    },
    edit: (index: number, text: string) => save(all().map((it, at) => (at === index ? { ...it, text } : it))),
    remove: (index: number) => save(all().toSpliced(index, 1)),
    /** Comments that were added or edited during the request are kept. */
    removeSent: (sent: Comment[]) => save(all().filter((comment) => !isBlank(comment) && !sent.includes(comment))),
  };
}
