import type { ItemId, SessionId } from "../../bridge/model";
import { persistentForm } from "../../state/form";

let justOpened: string | undefined;

/** The stored contents of a `FeedbackForm`. They cannot live in the form, because scrolling unmounts rows. */
export function feedbackDraft<More extends Record<string, string> = Record<never, string>>(name: string) {
  const form = persistentForm<{ text: string } & More>(name);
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

export type FeedbackDraft = Pick<ReturnType<typeof feedbackDraft>, "text" | "setText" | "close" | "claimFocus">;

export const denialDraftOf = (request: ItemId) => feedbackDraft(`denial:${request}`);

export type RuleFields = { source: "correction" | "message"; id: string; scope: "project" | "everywhere" };

export const ruleDraftOf = (session: SessionId) => feedbackDraft<RuleFields>(`rule:${session}`);

/** Opens the rule form above the session's composer. */
export function draftRule(session: SessionId, source: RuleFields["source"], id: string, text: string) {
  const draft = ruleDraftOf(session);
  const before = draft.fields();
  const fields = before?.id === id ? { ...before } : ({ source, id, text, scope: "project" } as const);
  draft.close();
  // The form takes the focus only when it is mounted. Reopening it in the same batch would not mount it again.
  queueMicrotask(() => draft.open(fields));
}
