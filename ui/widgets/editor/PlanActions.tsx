import { createSignal, For, type JSX, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Choice, Document, ItemId } from "../../bridge/model";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import type { createWork } from "../../kit/work";
import type { Buffer } from "./buffer";
import type { Comments } from "./comments";

/** The buttons that approve a plan or request changes. The children come first in the row. */
export function PlanActions(props: {
  buffer: Buffer;
  card: ItemId;
  comments: Comments;
  readOnly: Choice[] | null | undefined;
  work: ReturnType<typeof createWork>;
  onDecided: () => void;
  children: JSX.Element;
}) {
  const { buffer, card, comments, work, onDecided } = props;
  /** The default is to stay read-only. */
  const [picked, pick] = createSignal("");
  const mode = () => props.readOnly?.find(({ id }) => id === picked())?.id;
  const hasComments = () => comments.nonEmpty().length > 0;
  /** The version to approve, while the user is asked about unsent comments. */
  const [unconfirmed, setUnconfirmed] = createSignal<Document>();

  async function sendApproval({ hash }: Document) {
    await ask({ type: "approvePlan", card, hash, mode: mode() });
    onDecided();
  }

  const approve = () =>
    work.run(() => buffer.decide(async (seen) => (hasComments() ? setUnconfirmed(seen) : sendApproval(seen))));

  function approveAnyway(seen: Document) {
    setUnconfirmed(undefined);
    void work.run(() => buffer.attempt(() => sendApproval(seen)));
  }

  function requestChanges() {
    const nonEmpty = comments.nonEmpty();
    if (nonEmpty.length === 0) return comments.add(comments.all().at(-1)?.passage ?? null);
    void work.run(() =>
      buffer.decide(async ({ hash }) => {
        await ask({ type: "requestChanges", card, hash, comments: nonEmpty });
        comments.removeSent(nonEmpty);
        onDecided();
      }),
    );
  }

  return (
    <>
      <Show when={props.readOnly}>
        {(modes) => (
          <label class="mode-choice">
            <span class="hint">The agent is in a read-only mode.</span>
            <select aria-label="Mode after approval" onChange={(event) => pick(event.currentTarget.value)}>
              <option value="">Stay read-only</option>
              <For each={modes()}>{({ id, name }) => <option value={id}>On approval, switch to {name}</option>}</For>
            </select>
          </label>
        )}
      </Show>
      <div class="actions">
        {props.children}
        <Button look={hasComments() ? "primary" : undefined} aria-disabled={work.busy()} onClick={requestChanges}>
          Request changes
        </Button>
        <Button look={hasComments() ? undefined : "primary"} aria-disabled={work.busy()} onClick={approve}>
          Approve
        </Button>
      </div>
      <Show when={unconfirmed()} keyed>
        {(seen) => (
          <Dialog
            title="Approve without your comments?"
            text="Only Request changes sends them. If you approve now, the agent follows the plan as it stands."
            onDismiss={() => setUnconfirmed(undefined)}
          >
            <Button onClick={() => setUnconfirmed(undefined)}>Go back</Button>
            <Button look="primary" onClick={() => approveAnyway(seen)}>
              Approve anyway
            </Button>
          </Dialog>
        )}
      </Show>
    </>
  );
}
