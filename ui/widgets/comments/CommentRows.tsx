import X from "lucide-solid/icons/x";
import { createEffect, Index, type JSX, on } from "solid-js";
import { IconButton } from "../../kit/Button";
import { returnFocusOnRemoval } from "../../kit/focus";
import { isComposing } from "../../kit/keys";
import { TextArea } from "../../kit/TextArea";

/** A field for each comment. The child renders what a comment is on. */
export function CommentRows<Comment extends { text: string }>(props: {
  comments: {
    all: () => Comment[];
    edit: (index: number, text: string) => void;
    focusRequest: () => { index: number } | undefined;
  };
  onRemove: (index: number) => void;
  /** Called for Enter or Escape in a field, after an empty comment was removed. */
  onFinish: (event: KeyboardEvent) => void;
  children: (comment: () => Comment) => JSX.Element;
}) {
  const comments = props.comments;
  let list!: HTMLOListElement;

  createEffect(
    on(comments.focusRequest, (request) => {
      const row = request && list.children[request.index];
      row?.querySelector("textarea")?.focus();
      row?.scrollIntoView({ block: "nearest" });
    }),
  );

  function finishOnKey(event: KeyboardEvent, index: number) {
    if (isComposing(event) || !(event.key === "Escape" || (event.key === "Enter" && !event.shiftKey))) return;
    event.preventDefault();
    if (!comments.all()[index]?.text.trim()) props.onRemove(index);
    props.onFinish(event);
  }

  return (
    <ol ref={list}>
      <Index each={comments.all()}>
        {(comment, index) => (
          <li ref={returnFocusOnRemoval}>
            {props.children(comment)}
            <TextArea
              aria-label={`Comment ${index + 1}`}
              placeholder="What should change?"
              value={comment().text}
              onValue={(text) => comments.edit(index, text)}
              onKeyDown={(event) => finishOnKey(event, index)}
            />
            <IconButton label={`Remove comment ${index + 1}`} onClick={() => props.onRemove(index)}>
              <X />
            </IconButton>
          </li>
        )}
      </Index>
    </ol>
  );
}
