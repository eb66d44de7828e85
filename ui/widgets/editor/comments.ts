import { createSignal } from "solid-js";
import type { Comment } from "../../bridge/model";
import { prefer, preferences } from "../../state/preferences";
import type { Buffer } from "./buffer";

export type Comments = ReturnType<typeof createComments>;

/** A plan's unsent comments. Each keystroke goes into a preference, so nothing but sending or removing ends one. */
export function createComments(buffer: Buffer) {
  const key = `comments:${buffer.project}:${buffer.key.name}` as const;
  const all = () => preferences[key] ?? [];
  const store = (comments: Comment[]) => prefer(key, comments.length > 0 ? comments : undefined);
  const isBlank = (comment: Comment) => comment.text.trim() === "";
  /** The comment that the user was last asked to write. */
  const [begun, setBegun] = createSignal<number | undefined>(undefined, { equals: false });

  return {
    all,
    begun,
    written: () => all().filter((comment) => !isBlank(comment)),
    begin(passage: string | null) {
      const waiting = all().findIndex((comment) => comment.passage === passage && isBlank(comment));
      if (waiting < 0) store([...all(), { passage, text: "" }]);
      setBegun(waiting < 0 ? all().length - 1 : waiting);
    },
    reword: (index: number, text: string) => store(all().map((it, at) => (at === index ? { ...it, text } : it))),
    remove: (index: number) => store(all().toSpliced(index, 1)),
    /** Keeps what was typed while `sent` was on its way. */
    forget: (sent: Comment[]) => store(all().filter((comment) => !isBlank(comment) && !sent.includes(comment))),
  };
}
