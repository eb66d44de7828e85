import { Show } from "solid-js";
import { formatNumber } from "../../kit/format";
import { inInbox, notesApi } from "../../state/jfyi/notes";
import { createJfyiQuery } from "../../state/jfyi/query";
import "./profile.css";

/** How many notes wait in the inbox. If they cannot be listed, the Profile page says why. */
export function NewNotes() {
  const load = async () => (await notesApi.list()).filter(inInbox).length;
  const waiting = createJfyiQuery(load);
  return (
    <Show when={waiting.value()}>{(count) => <span class="count new-notes">{formatNumber(count())} new</span>}</Show>
  );
}
