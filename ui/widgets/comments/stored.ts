import { type Preferences, preferences, setPreference } from "../../state/preferences";

/** Unsent comments. Every keystroke is stored as a preference, so they survive a restart. */
export function storedComments<Key extends `comments:${string}` | `lineComments:${string}`>(key: Key) {
  type Comment = NonNullable<Preferences[Key]>[number];
  const all = () => (preferences[key] ?? []) as Comment[];
  const save = (comments: Comment[]) =>
    setPreference(key, comments.length > 0 ? (comments as Preferences[Key]) : undefined);
  const nonEmpty = () => all().filter((comment) => comment.text.trim() !== "");
  return {
    all,
    save,
    nonEmpty,
    edit: (index: number, text: string) => save(all().map((it, at) => (at === index ? { ...it, text } : it))),
    remove: (index: number) => save(all().toSpliced(index, 1)),
    /** Comments that were added or edited during the request are kept. */
    removeSent: (sent: Comment[]) => save(nonEmpty().filter((comment) => !sent.includes(comment))),
  };
}
