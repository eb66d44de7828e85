import { type JSX, onMount } from "solid-js";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { isComposing } from "../../kit/keys";
import { TextArea } from "../../kit/TextArea";
import { createWork } from "../../kit/work";
import { focusComposer } from "../../state/draft";
import type { Words } from "./drafts";
import "./corrections.css";

/** A sentence or two of the user's. Enter submits and Escape cancels. Its children sit beside its buttons. */
export function WordsForm(props: {
  label: string;
  field: string;
  placeholder?: string;
  submit: string;
  words: Words;
  onSubmit: (text: string) => Promise<unknown>;
  children?: JSX.Element;
}) {
  const words = props.words;
  const work = createWork();
  const focused = words.claimFocus();
  const isEmpty = () => !words.text().trim();
  let form!: HTMLFormElement;

  // The transcript makes room for a grown row only after it has measured it.
  onMount(() => {
    if (focused) requestAnimationFrame(() => requestAnimationFrame(() => form.scrollIntoView({ block: "nearest" })));
  });

  function close() {
    const focus = document.activeElement;
    if (focus === document.body || form.contains(focus)) focusComposer();
    words.close();
  }

  function submit(event: Event) {
    event.preventDefault();
    if (!isEmpty()) void work.run(() => props.onSubmit(words.text().trim()).then(close));
  }

  function onKeyDown(event: KeyboardEvent) {
    // Elsewhere, keys answer a request or stop the turn.
    event.stopPropagation();
    if (isComposing(event)) return;
    if (event.key === "Escape") close();
    else if (event.key === "Enter" && !event.shiftKey && !(event.target instanceof HTMLButtonElement)) submit(event);
  }

  return (
    <form ref={form} class="words-form" aria-label={props.label} onSubmit={submit} on:keydown={onKeyDown}>
      <TextArea
        aria-label={props.field}
        placeholder={props.placeholder}
        focused={focused}
        value={words.text()}
        onValue={words.setText}
      />
      <Alert message={work.failure()} />
      <div class="actions">
        <div class="beside hint">{props.children}</div>
        <Button title="Escape" onClick={(event) => isFirstClick(event) && close()}>
          Cancel
        </Button>
        <Button
          type="submit"
          onClick={(event) => isFirstClick(event) || event.preventDefault()}
          look="primary"
          title="Enter"
          aria-disabled={work.busy() || isEmpty()}
        >
          {props.submit}
        </Button>
      </div>
    </form>
  );
}

/** The second click on the button that opened the form can land on one of the form's own. */
const isFirstClick = (event: MouseEvent) => event.detail <= 1;
