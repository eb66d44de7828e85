import { For, Show } from "solid-js";
import type { Document, EntryStatus } from "../../bridge/model";
import { Button } from "../../kit/Button";
import type { Buffer } from "./buffer";

export const secretsIn = (document: Document) => `This file seems to hold a secret: ${document.secrets.join(", ")}.`;

const DOUBTS: Partial<Record<EntryStatus, string>> = {
  suspect: "This entry may no longer be true.",
  unknown: "Frond cannot tell whether this entry is still true.",
};

/** What the user should know of the file before reading it. */
export function Notices(props: { buffer: Buffer }) {
  const { saved, conflict, deleted, readFailure } = props.buffer;
  const doubt = () => {
    const entry = saved().entry;
    return entry && DOUBTS[entry.status];
  };

  return (
    <Show
      when={!deleted()}
      fallback={
        <p class="pane-notice attention" role="alert">
          {" "}
          This file was deleted after you opened it. Keeping your version writes it again.
        </p>
      }
    >
      <Show when={readFailure()}>
        <p class="pane-notice danger" role="alert">
          {readFailure()}
        </p>
      </Show>
      <Show when={saved().problem}>
        {(problem) => (
          <p class="pane-notice danger" role="alert">
            Frond cannot read this file. Line {problem().line}: {problem().cause}
          </p>
        )}
      </Show>
      <Show when={saved().secrets.length > 0}>
        <p class="pane-notice attention" role="alert">
          {secretsIn(saved())} Take it out before an agent or your team reads it.
        </p>
      </Show>
      <Show when={doubt()}>
        <div class="pane-notice attention" role="note">
          {doubt()}
          <ul>
            <For each={saved().entry?.reasons}>{(reason) => <li>{reason}</li>}</For>
          </ul>
        </div>
      </Show>
      <Show when={conflict()}>
        <p class="pane-notice attention" role="alert">
          This file changed on disk while you were editing it. Choose the version to go on with. The other is set aside.
        </p>
      </Show>
      <Show when={!conflict() && props.buffer.setAside() !== undefined}>
        <p class="pane-notice undoable" role="note">
          The other version is set aside.
          <Button look="quiet" onClick={props.buffer.swapSetAside}>
            Switch to it
          </Button>
          <Button look="quiet" onClick={props.buffer.dropSetAside}>
            Let it go
          </Button>
        </p>
      </Show>
    </Show>
  );
}
