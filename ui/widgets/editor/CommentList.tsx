import MessageSquarePlus from "lucide-solid/icons/message-square-plus";
import X from "lucide-solid/icons/x";
import { createEffect, Index, on, Show } from "solid-js";
import { Button, IconButton } from "../../kit/Button";
import { pluralize } from "../../kit/format";
import { isComposing, isShortcut, shortcutLabel } from "../../kit/keys";
import { onDocument } from "../../kit/listen";
import { TextArea } from "../../kit/TextArea";
import type { Comments } from "./comments";

export function CommentList(props: {
  comments: Comments;
  /** The text that is selected in the plan. */
  passage: string;
  /** Whether the plan's card is still open. Comments cannot be sent without it. */
  open: boolean;
  /** Gives the focus back to the plan. */
  onDone: () => void;
}) {
  const comments = props.comments;
  const passage = () => props.passage.trim() || null;
  let list!: HTMLOListElement;

  createEffect(
    on(comments.focusRequest, (index) => {
      const row = index === undefined ? undefined : list.children[index];
      row?.querySelector("textarea")?.focus();
      row?.scrollIntoView({ block: "nearest" });
    }),
  );

  onDocument("keydown", (event) => {
    if (!props.open || !isShortcut(event, "l")) return;
    event.preventDefault();
    comments.add(passage());
  });

  function remove(index: number) {
    comments.remove(index);
    props.onDone();
  }

  function finishOnKey(event: KeyboardEvent, index: number) {
    if (isComposing(event) || !(event.key === "Escape" || (event.key === "Enter" && !event.shiftKey))) return;
    event.preventDefault();
    if (comments.all()[index]?.text.trim()) props.onDone();
    else remove(index);
  }

  return (
    <section class="comments" aria-label="Comments">
      <header>
        <h3 class="label clipped">
          {comments.all().length > 0
            ? `${pluralize(comments.all().length, "comment")}, not sent`
            : "Select a passage to comment"}
        </h3>
        <Show when={props.open}>
          <Button
            look="quiet"
            aria-label="Comment on the selection"
            title={shortcutLabel("l")}
            aria-disabled={!passage()}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => passage() && comments.add(passage())}
          >
            <MessageSquarePlus />
            Selection
          </Button>
          <Button look="quiet" aria-label="Comment on the whole plan" onClick={() => comments.add(null)}>
            <MessageSquarePlus />
            Whole plan
          </Button>
        </Show>
      </header>
      <ol ref={list}>
        <Index each={comments.all()}>
          {(comment, index) => (
            <li>
              <Show when={comment().passage} fallback={<p class="hint">On the whole plan</p>}>
                {(quoted) => <blockquote title={quoted()}>{quoted()}</blockquote>}
              </Show>
              <TextArea
                aria-label={`Comment ${index + 1}`}
                placeholder="What should change?"
                value={comment().text}
                onValue={(text) => comments.edit(index, text)}
                onKeyDown={(event) => finishOnKey(event, index)}
              />
              <IconButton label={`Remove comment ${index + 1}`} onClick={() => remove(index)}>
                <X />
              </IconButton>
            </li>
          )}
        </Index>
      </ol>
    </section>
  );
}
