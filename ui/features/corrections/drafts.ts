import { ask } from "../../bridge/engine";
import type { ItemId, RuleDraft, RuleSource, SessionId } from "../../bridge/model";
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

export type RuleFields = {
  source: "correction" | "message";
  id: string;
  scope: "project" | "everywhere";
  /** As JSON, because a stored form holds only text. */
  guards: string;
};

export const ruleDraftOf = (session: SessionId) => feedbackDraft<RuleFields>(`rule:${session}`);

export const sourceOf = ({ source, id }: Pick<RuleFields, "source" | "id">): RuleSource =>
  source === "correction" ? { correction: id } : { message: id };

/** Opens the rule form above the session's composer, on what was `offered` or else on the engine's draft. */
export async function draftRule(session: SessionId, source: RuleFields["source"], id: string, offered?: RuleDraft) {
  const { text, guards } = offered ?? (await ask({ type: "draftRule", source: sourceOf({ source, id }) }));
  const draft = ruleDraftOf(session);
  const before = draft.fields();
  const fresh = { source, id, text, scope: "project", guards: JSON.stringify(guards) } as const;
  const fields = before?.id === id ? { ...before } : fresh;
  draft.close();
  // The form takes the focus only when it is mounted. Reopening it in the same batch would not mount it again.
  queueMicrotask(() => draft.open(fields));
}
