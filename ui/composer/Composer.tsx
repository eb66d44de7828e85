import type { JSX } from "solid-js";
import { prefer, preferences } from "../app/preferences";
import { Alert } from "../kit/Alert";
import { Button } from "../kit/Button";
import { isComposing } from "../kit/keys";
import { TextArea } from "../kit/TextArea";
import { createFailure } from "../kit/work";
import "./composer.css";

export function Composer(props: {
  /** Names the draft that the text is kept as. */
  draft: string;
  agent: string;
  /** Whether a message would wait for a running turn. */
  queues?: boolean;
  onSend: (text: string) => Promise<unknown>;
  /** Controls that sit beside Send. */
  children?: JSX.Element;
}) {
  const text = () => preferences[`draft:${props.draft}`] ?? "";
  const setText = (value: string) => prefer(`draft:${props.draft}`, value || undefined);
  const { failure, fail, clear } = createFailure();

  async function send() {
    const message = text();
    if (!message.trim()) return;
    setText("");
    clear();
    try {
      await props.onSend(message);
    } catch (cause) {
      setText(text() ? `${message}\n${text()}` : message);
      fail(cause);
    }
  }

  function sendOnEnter(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    void send();
  }

  return (
    <div class="composer">
      <TextArea
        aria-label="Message"
        placeholder={`Message ${props.agent}`}
        focused
        value={text()}
        onValue={setText}
        onKeyDown={sendOnEnter}
      />
      <Alert message={failure()} />
      <footer>
        <span class="hint clipped">{props.queues ? "Enter queues your message" : "Shift+Enter starts a new line"}</span>
        {props.children}
        <Button look="primary" aria-disabled={!text().trim()} onMouseDown={keepFocus} onClick={send}>
          Send
        </Button>
      </footer>
    </div>
  );
}

/** After a click on Send the user goes on typing. */
const keepFocus = (event: MouseEvent) => event.preventDefault();
