import MessageSquarePlus from "lucide-solid/icons/message-square-plus";
import { Show } from "solid-js";
import { Button } from "../../kit/Button";
import { pluralize } from "../../kit/format";
import { isShortcut, shortcutLabel } from "../../kit/keys";
import { onDocument } from "../../kit/listen";
import { CommentRows } from "../comments/CommentRows";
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

  onDocument("keydown", (event) => {
    if (!props.open || !isShortcut(event, "l")) return;
    event.preventDefault();
    comments.add(passage());
  });

  function remove(index: number) {
    comments.remove(index);
    props.onDone();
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
      <CommentRows comments={comments} onRemove={remove} onFinish={props.onDone}>
        {(comment) => (
          <Show when={comment().passage} fallback={<p class="hint">On the whole plan</p>}>
            {(quoted) => <blockquote title={quoted()}>{quoted()}</blockquote>}
          </Show>
        )}
      </CommentRows>
    </section>
  );
}
