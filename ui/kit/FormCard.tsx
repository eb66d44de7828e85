import { type JSX, onMount } from "solid-js";
import { Alert } from "./Alert";
import { Button } from "./Button";
import { isComposing, isShortcut, shortcutLabel } from "./keys";
import { createWork } from "./work";

/** A form that opens within a page. Its children are its fields. */
export function FormCard(props: {
  label: string;
  submit: string;
  onSubmit: () => Promise<unknown>;
  onCancel: () => void;
  children: JSX.Element;
}) {
  const work = createWork();
  /** Escape must not throw typed text away. */
  let isEdited = false;
  let form!: HTMLFormElement;
  onMount(() => form.scrollIntoView({ block: "nearest" }));

  function submit(event: Event) {
    event.preventDefault();
    void work.run(props.onSubmit);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (isShortcut(event, "enter")) submit(event);
    if (event.key === "Escape" && !isEdited && !isComposing(event)) props.onCancel();
  }

  return (
    <form
      ref={form}
      class="form-card stack"
      aria-label={props.label}
      onSubmit={submit}
      onInput={() => {
        isEdited = true;
      }}
      onKeyDown={onKeyDown}
    >
      {props.children}
      <Alert message={work.failure()} />
      <div class="actions">
        <Button onClick={() => props.onCancel()}>Cancel</Button>
        <Button type="submit" look="primary" title={shortcutLabel("Enter")} aria-disabled={work.busy()}>
          {props.submit}
        </Button>
      </div>
    </form>
  );
}
