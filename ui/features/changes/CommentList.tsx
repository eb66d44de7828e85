import X from "lucide-solid/icons/x";
import { createSignal, Index, Show } from "solid-js";
import { Alert } from "../../kit/Alert";
import { Button, IconButton } from "../../kit/Button";
import { returnFocusOnRemoval } from "../../kit/focus";
import { pluralize } from "../../kit/format";
import { shortcutLabel } from "../../kit/keys";
import { fileName } from "../../kit/paths";
import { createWork } from "../../kit/work";
import { Fold } from "../../widgets/Fold";
import type { LineComments } from "./comments";

/** Lists the unsent comments of all turns, because Send sends them all. */
export function CommentList(props: { comments: LineComments; onShow: (index: number) => void }) {
  const comments = props.comments;
  const work = createWork();
  const [open, setOpen] = createSignal(false);
  const canSend = () => comments.nonEmpty().length > 0 && !work.busy();

  return (
    <Show when={comments.all().length > 0}>
      <section ref={returnFocusOnRemoval} class="line-comments" aria-label="Comments">
        <Fold open={open()} onToggle={setOpen} summary={`${pluralize(comments.all().length, "comment")}, not sent`}>
          <ol>
            <Index each={comments.all()}>
              {(comment, index) => (
                <li>
                  <button type="button" class="link" title={comment().path} onClick={() => props.onShow(index)}>
                    {fileName(comment().path)}:{comment().line}
                  </button>
                  <span class="clipped">{comment().text}</span>
                  <IconButton
                    label={`Drop the comment on line ${comment().line}`}
                    onClick={() => comments.remove(index)}
                  >
                    <X />
                  </IconButton>
                </li>
              )}
            </Index>
          </ol>
        </Fold>
        <Button
          look="primary"
          title={shortcutLabel("enter")}
          aria-disabled={!canSend()}
          onClick={() => canSend() && work.run(comments.send)}
        >
          Send comments
        </Button>
        <Alert message={work.failure()} />
      </section>
    </Show>
  );
}
