import { onCleanup } from "solid-js";
import { ask } from "../../bridge/engine";
import type { ItemId } from "../../bridge/model";
import { draftOf } from "../../state/draft";
import { bodyOf } from "../../state/items";
import { useOpenSession } from "../../state/open-session";
import { isAsking } from "../../state/permission";
import { denialOf } from "./drafts";
import { WordsForm } from "./FeedbackForm";

/** Asks why a permission request is denied. */
export function DenialForm(props: { request: ItemId }) {
  const { session, items } = useOpenSession();
  const item = props.request;
  const words = denialOf(item);
  let sending = false;

  /** A request can end while its reason is typed. The words then wait in the composer. */
  function rescue() {
    const found = items.find(item);
    const call = found && bodyOf(found, "tool")?.call;
    if (sending || !call || isAsking(call)) return;
    const text = words.text().trim();
    words.close();
    if (text) draftOf(session.id).put({ text, attachments: [] });
  }
  onCleanup(() => queueMicrotask(rescue));

  async function deny(reason: string) {
    sending = true;
    await ask({ type: "denyWithReason", item, reason }).catch((failure) => {
      sending = false;
      rescue();
      throw failure;
    });
  }

  return (
    <WordsForm
      label="Deny and say why"
      field="Reason"
      placeholder="Why not, and what should it do instead?"
      submit="Deny and send"
      words={words}
      onSubmit={deny}
    >
      This stops the turn and sends your reason.
    </WordsForm>
  );
}
