import type { ItemId, SessionId } from "../../bridge/model";
import { keptForm } from "../../state/form";

let justOpened: string | undefined;

/** A form for the user's own words. It is kept, because the transcript drops the rows that are out of sight. */
export function wordsOf<More extends Record<string, string> = Record<never, string>>(name: string) {
  const form = keptForm<{ text: string } & More>(name);
  return {
    ...form,
    text: () => form.fields()?.text ?? "",
    setText: (text: string) => form.change({ text } as { text: string } & More),
    open(initial: { text: string } & More) {
      justOpened = form.fields() ? undefined : name;
      form.open(initial);
    },
    /** True once after `open`: a form that only scrolls back into view must not take the focus. */
    claimFocus() {
      const claimed = justOpened === name;
      if (claimed) justOpened = undefined;
      return claimed;
    },
  };
}

export type Words = Pick<ReturnType<typeof wordsOf>, "text" | "setText" | "close" | "claimFocus">;

export const denialOf = (request: ItemId) => wordsOf(`denial:${request}`);

export type RuleFields = { source: "correction" | "message"; id: string; scope: "project" | "everywhere" };

export const ruleDraftOf = (session: SessionId) => wordsOf<RuleFields>(`rule:${session}`);

/** Opens the rule form above the session's composer. */
export function draftRule(session: SessionId, source: RuleFields["source"], id: string, text: string) {
  const draft = ruleDraftOf(session);
  const before = draft.fields();
  const fields = before?.id === id ? { ...before } : ({ source, id, text, scope: "project" } as const);
  draft.close();
  // Only a form that is drawn anew takes the focus, and a click's changes are drawn together.
  queueMicrotask(() => draft.open(fields));
}
