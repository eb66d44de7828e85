import X from "lucide-solid/icons/x";
import { createEffect, createMemo, For, Show } from "solid-js";
import type { LineComment } from "../../bridge/model";
import { IconButton } from "../../kit/Button";
import { isComposing, isShortcut } from "../../kit/keys";
import { TextArea } from "../../kit/TextArea";
import { showError } from "../../state/errors";
import type { LineComments } from "./comments";

/** The fields of the unsent comments that belong here. Those that are `apart` from their lines quote them. */
export function InlineComments(props: {
  comments: LineComments;
  isHere: (comment: LineComment) => boolean;
  apart?: boolean;
}) {
  const indices = createMemo(() =>
    props.comments.all().flatMap((comment, index) => (props.isHere(comment) ? index : [])),
  );
  return <For each={indices()}>{(index) => <Field comments={props.comments} index={index} apart={props.apart} />}</For>;
}

function Field({ comments, index, apart }: { comments: LineComments; index: number; apart?: boolean }) {
  const comment = () => comments.all()[index];
  let box!: HTMLDivElement;
  let opener: HTMLElement | undefined;

  createEffect(() => {
    const request = comments.takeFocusRequest(index);
    if (!request) return;
    opener = request.from;
    box.querySelector("textarea")?.focus({ preventScroll: true });
    box.scrollIntoView({ block: "nearest" });
  });

  const leave = () =>
    (opener?.isConnected ? opener : box.closest<HTMLElement>("[tabindex]"))?.focus({ preventScroll: true });

  function remove() {
    leave();
    comments.remove(index);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event) || !(event.key === "Escape" || (event.key === "Enter" && !event.shiftKey))) return;
    event.preventDefault();
    if (!comment()?.text.trim()) return remove();
    leave();
    if (isShortcut(event, "enter")) comments.send().catch(showError);
  }

  return (
    <div ref={box} class="inline-comment">
      <Show when={apart}>
        <p class="hint clipped">
          Line {comment()?.line} <code>{comment()?.code}</code>
        </p>
      </Show>
      <TextArea
        aria-label={`Comment ${index + 1}`}
        placeholder="What should change?"
        value={comment()?.text ?? ""}
        onValue={(text) => comments.edit(index, text)}
        onKeyDown={onKeyDown}
      />
      <IconButton label={`Remove comment ${index + 1}`} onClick={remove}>
        <X />
      </IconButton>
    </div>
  );
}
