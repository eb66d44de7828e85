import { onCleanup } from "solid-js";
import { ask } from "../../bridge/engine";
import type { ItemId } from "../../bridge/model";
import { draftOf, focusComposer } from "../../state/draft";
import { bodyOf } from "../../state/items";
import { useOpenSession } from "../../state/open-session";
import { awaitsPermission } from "../../state/permission";
import { denialDraftOf } from "./drafts";
import { FeedbackForm } from "./FeedbackForm";

/** Asks why a permission request is denied. */
export function DenialForm(props: { request: ItemId }) {
  const { session, items } = useOpenSession();
  const item = props.request;
  const draft = denialDraftOf(item);
  let sending = false;

  /** If the request ends while the reason is being typed, the text moves to the composer. */
  function moveToComposer() {
    const found = items.find(item);
    const call = found && bodyOf(found, "tool")?.call;
    if (sending || !call || awaitsPermission(call)) return;
    const text = draft.text().trim();
    draft.close();
    if (text) draftOf(session.id).put({ text, attachments: [] });
    if (document.activeElement === document.body) focusComposer();
  }
  onCleanup(() => queueMicrotask(moveToComposer));

  async function deny(reason: string) {
    sending = true;
    await ask({ type: "denyWithReason", item, reason }).catch((failure) => {
      sending = false;
      moveToComposer();
      throw failure;
    });
  }

  return (
    <FeedbackForm
      label="Deny and say why"
      field="Reason"
      placeholder="Why not, and what should it do instead?"
      submit="Deny and send"
      draft={draft}
      onSubmit={deny}
    >
      This stops the turn and sends your reason.
    </FeedbackForm>
  );
}
