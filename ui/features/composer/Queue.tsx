import { createSignal, For, onCleanup, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Queued, SessionId } from "../../bridge/model";
import { Button } from "../../kit/Button";
import { messageOf } from "../../kit/failure";
import { isComposing } from "../../kit/keys";
import { isFirstClick } from "../../kit/mouse";
import { TextArea } from "../../kit/TextArea";
import { draftOf, focusComposer, summaryOf } from "../../state/draft";
import { dispatch, showError } from "../../state/errors";

/** The messages that will be sent when the current turn ends. */
export function Queue(props: { session: SessionId; messages: Queued[]; paused: boolean; steers: boolean }) {
  return (
    <Show when={props.messages.length > 0}>
      <section class="queue" aria-label="Queue">
        <header>
          <h2 class="label">{props.paused ? "Queue paused" : "Queued"}</h2>
          <Show when={props.paused}>
            <Button onClick={() => dispatch({ type: "resumeQueue", session: props.session })}>Resume</Button>
          </Show>
        </header>
        <ul>
          <For each={props.messages}>
            {(message) => <Row session={props.session} message={message} steers={props.steers} />}
          </For>
        </ul>
      </section>
    </Show>
  );
}

function Row(props: { session: SessionId; message: Queued; steers: boolean }) {
  const item = props.message.id;
  const draft = draftOf(props.session);
  const prompt = () => props.message.prompt;
  const [edit, setEdit] = createSignal<string>();

  /** Ends the edit, and returns the text if it changed. */
  function finish() {
    const text = edit();
    if (text === undefined) return;
    focusComposer();
    setEdit(undefined);
    return text === prompt().text ? undefined : text;
  }

  async function save() {
    const text = finish();
    if (text === undefined) return;
    await ask({ type: "editQueued", item, text }).catch((failure) => {
      draft.put({ text, attachments: [] });
      showError(text.trim() ? new Error(`${messageOf(failure)} Your edit is in the composer.`) : failure);
    });
  }

  // If the message is sent while it is being edited, the edit moves to the composer.
  onCleanup(() => {
    const text = finish();
    if (text) queueMicrotask(() => draft.put({ text, attachments: [] }));
  });

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event) || event.shiftKey) return;
    if (event.key === "Enter") void save();
    else if (event.key === "Escape") finish();
    else return;
    event.preventDefault();
  }

  /** The first half of a double click moves another row under the pointer. */
  const once = (type: "sendQueuedNow" | "steerQueued" | "removeQueued") => (event: MouseEvent) => {
    if (isFirstClick(event)) void dispatch({ type, item });
    focusComposer();
  };

  return (
    <li>
      <Show
        when={edit() !== undefined}
        fallback={
          <>
            <span class="clipped">{summaryOf(prompt())}</span>
            <Show when={!prompt().label}>
              <Button look="quiet" onClick={() => setEdit(prompt().text)}>
                Edit
              </Button>
            </Show>
            <Show when={props.steers && !prompt().label}>
              <Button look="quiet" title="The agent reads it without stopping" onClick={once("steerQueued")}>
                Add to this turn
              </Button>
            </Show>
            <Button look="quiet" onClick={once("sendQueuedNow")}>
              Send now
            </Button>
            <Button look="quiet" onClick={once("removeQueued")}>
              Remove
            </Button>
          </>
        }
      >
        <TextArea aria-label="Queued message" focused value={edit() ?? ""} onValue={setEdit} onKeyDown={onKeyDown} />
        <Button look="quiet" onClick={save}>
          Save
        </Button>
        <Button look="quiet" onClick={finish}>
          Cancel
        </Button>
      </Show>
    </li>
  );
}
