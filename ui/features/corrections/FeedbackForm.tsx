import { type JSX, onMount } from "solid-js";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { isComposing } from "../../kit/keys";
import { isFirstClick } from "../../kit/mouse";
import { TextArea } from "../../kit/TextArea";
import { createWork } from "../../kit/work";
import { focusComposer } from "../../state/draft";
import type { FeedbackDraft } from "./drafts";
import "./corrections.css";

/**
 * A short form for a correction, a denial's reason or a rule. Enter submits and Escape cancels. The children appear
 * beside the buttons.
 */
export function FeedbackForm(props: {
  label: string;
  field: string;
  placeholder?: string;
  submit: string;
  draft: FeedbackDraft;
  onSubmit: (text: string) => Promise<unknown>;
  /** More fields, under the text. */
  below?: JSX.Element;
  children?: JSX.Element;
}) {
  const draft = props.draft;
  const work = createWork();
  const focused = draft.claimFocus();
  const isEmpty = () => !draft.text().trim();
  let form!: HTMLFormElement;

  // The transcript makes room for a grown row only after it has measured it.
  onMount(() => {
    if (focused) requestAnimationFrame(() => requestAnimationFrame(() => form.scrollIntoView({ block: "nearest" })));
  });

  function close() {
    const focus = document.activeElement;
    if (focus === document.body || form.contains(focus)) focusComposer();
    draft.close();
  }

  function submit(event: Event) {
    event.preventDefault();
    if (!isEmpty()) void work.run(() => props.onSubmit(draft.text().trim()).then(close));
  }

  function onKeyDown(event: KeyboardEvent) {
    // Global shortcuts must not answer a request or stop the turn while the user types here.
    event.stopPropagation();
    if (isComposing(event)) return;
    if (event.key === "Escape") close();
    else if (event.key === "Enter" && !event.shiftKey && !(event.target instanceof HTMLButtonElement)) submit(event);
  }

  return (
    <form ref={form} class="feedback-form stack" aria-label={props.label} onSubmit={submit} on:keydown={onKeyDown}>
      <TextArea
        aria-label={props.field}
        placeholder={props.placeholder}
        focused={focused}
        value={draft.text()}
        onValue={draft.setText}
      />
      {props.below}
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
