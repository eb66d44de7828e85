import X from "lucide-solid/icons/x";
import { createEffect, Index, on, Show } from "solid-js";
import { Alert } from "../../kit/Alert";
import { Button, IconButton } from "../../kit/Button";
import { returnFocusOnRemoval } from "../../kit/focus";
import { pluralize } from "../../kit/format";
import { isComposing, isShortcut, shortcutLabel } from "../../kit/keys";
import { fileName } from "../../kit/paths";
import { TextArea } from "../../kit/TextArea";
import { createWork } from "../../kit/work";
import type { LineComments } from "./comments";

/** Lists the unsent comments of all turns, because Send sends them all. */
export function CommentList(props: { comments: LineComments }) {
  const comments = props.comments;
  const work = createWork();
  const canSend = () => comments.nonEmpty().length > 0 && !work.busy();
  const send = () => canSend() && work.run(comments.send);
  let list: HTMLOListElement | undefined;

  createEffect(
    on(comments.focusRequest, (focusRequest) => {
      const row = focusRequest && list?.children[focusRequest.index];
      row?.querySelector("textarea")?.focus();
      row?.scrollIntoView({ block: "nearest" });
    }),
  );

  function finishOnKey(event: KeyboardEvent, index: number) {
    if (isComposing(event) || !(event.key === "Escape" || (event.key === "Enter" && !event.shiftKey))) return;
    event.preventDefault();
    if (!comments.all()[index]?.text.trim()) comments.remove(index);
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
        <ol ref={list}>
          <Index each={comments.all()}>
            {(comment, index) => (
              <li ref={returnFocusOnRemoval}>
                <blockquote title={`${comment().path}\n${comment().code}`}>
                  {fileName(comment().path)}:{comment().line}
                  {comment().removed && ", removed"} <code>{comment().code}</code>
                </blockquote>
                <TextArea
                  aria-label={`Comment ${index + 1}`}
                  placeholder="What should change?"
                  value={comment().text}
                  onValue={(text) => comments.edit(index, text)}
                  onKeyDown={(event) => finishOnKey(event, index)}
                />
                <IconButton label={`Remove comment ${index + 1}`} onClick={() => comments.remove(index)}>
                  <X />
                </IconButton>
              </li>
            )}
          </Index>
        </ol>
      </section>
    </Show>
  );
}
