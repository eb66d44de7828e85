import { createSignal, type JSX, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Document, ItemId, Removal } from "../../bridge/model";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import type { createWork } from "../../kit/work";
import type { Buffer } from "./buffer";
import { secretsIn } from "./Notices";

/** The buttons that accept or discard an entry, through its card if it has one. The children come first in the row. */
export function EntryActions(props: {
  buffer: Buffer;
  card: ItemId | undefined;
  work: ReturnType<typeof createWork>;
  onDecided: () => void;
  /** Lets the editor offer Undo. With a card, the card offers it instead. */
  onRemoved: (removal: Removal) => void;
  children: JSX.Element;
}) {
  const { buffer, work, onDecided, onRemoved } = props;
  const { project, key } = buffer;
  const entry = () => buffer.saved().entry;
  const discards = () => props.card !== undefined || entry()?.byAgent;
  /** The version to accept, while the user is asked about its secrets. */
  const [unconfirmed, setUnconfirmed] = createSignal<Document>();

  async function sendAcceptance({ hash }: Document) {
    if (props.card) await ask({ type: "acceptEntry", card: props.card, hash });
    else await ask({ type: "acceptEntries", project, versions: [{ name: key.name, hash }] });
    onDecided();
  }

  const accept = () =>
    work.run(() =>
      buffer.decide(async (seen) => (seen.secrets.length > 0 ? setUnconfirmed(seen) : sendAcceptance(seen))),
    );

  function acceptAnyway(seen: Document) {
    setUnconfirmed(undefined);
    void work.run(() => buffer.attempt(() => sendAcceptance(seen)));
  }

  async function discard() {
    const card = props.card;
    let { hash } = buffer.saved();
    // Save the edits first, so that Undo restores them too. A file that no agent wrote is not changed.
    if (entry()?.byAgent && !(await buffer.decide(async (seen) => ({ hash } = seen)))) return;
    await buffer.rewrite(async () => {
      const removal = card
        ? await ask({ type: "discardCard", card, hash })
        : await ask({ type: "discardEntry", project, version: { name: key.name, hash } });
      if (removal) onRemoved(removal);
      else onDecided();
    });
  }

  return (
    <>
      <div class="actions">
        {props.children}
        <Show when={discards() || entry()?.status !== "unused"}>
          <Button aria-disabled={work.busy()} onClick={() => work.run(discard)}>
            {discards() ? "Discard" : "Don't use"}
          </Button>
        </Show>
        <Button look="primary" aria-disabled={work.busy()} onClick={accept}>
          Accept
        </Button>
      </div>
      <Show when={unconfirmed()} keyed>
        {(seen) => (
          <Dialog
            title="Accept with a secret in it?"
            text={`${secretsIn(seen)} Once it is accepted, every agent in this project can read it.`}
            onDismiss={() => setUnconfirmed(undefined)}
          >
            <Button onClick={() => setUnconfirmed(undefined)}>Go back</Button>
            <Button look="danger" onClick={() => acceptAnyway(seen)}>
              Accept anyway
            </Button>
          </Dialog>
        )}
      </Show>
    </>
  );
}
