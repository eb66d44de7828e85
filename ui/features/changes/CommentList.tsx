import { Show } from "solid-js";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { returnFocusOnRemoval } from "../../kit/focus";
import { pluralize } from "../../kit/format";
import { isShortcut, shortcutLabel } from "../../kit/keys";
import { fileName } from "../../kit/paths";
import { createWork } from "../../kit/work";
import { CommentRows } from "../../widgets/comments/CommentRows";
import type { LineComments } from "./comments";

/** Lists the unsent comments of all turns, because Send sends them all. */
export function CommentList(props: { comments: LineComments }) {
  const comments = props.comments;
  const work = createWork();
  const canSend = () => comments.nonEmpty().length > 0 && !work.busy();
  const send = () => canSend() && work.run(comments.send);

  function finish(event: KeyboardEvent) {
    if (isShortcut(event, "enter")) void send();
    comments.focusRequest()?.from.focus();
  }

  return (
    <Show when={comments.all().length > 0}>
      <section ref={returnFocusOnRemoval} class="comments line-comments" aria-label="Comments">
        <header>
          <h3 class="label clipped">{pluralize(comments.all().length, "comment")}, not sent</h3>
          <Button look="primary" title={shortcutLabel("enter")} aria-disabled={!canSend()} onClick={send}>
            Send comments
          </Button>
        </header>
        <Alert message={work.failure()} />
        <CommentRows comments={comments} onRemove={comments.remove} onFinish={finish}>
          {(comment) => (
            <blockquote title={`${comment().path}\n${comment().code}`}>
              {fileName(comment().path)}:{comment().line}
              {comment().removed && ", removed"} <code>{comment().code}</code>
            </blockquote>
          )}
        </CommentRows>
      </section>
    </Show>
  );
}
