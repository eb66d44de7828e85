import Paperclip from "lucide-solid/icons/paperclip";
import Pencil from "lucide-solid/icons/pencil";
import { createResource, Index, Show } from "solid-js";
import { report } from "../app/trouble";
import { ask } from "../bridge/engine";
import type { Attachment, Delivery, ItemId, Prompt } from "../bridge/model";
import { editInComposer } from "../composer/draft";
import { Alert } from "../kit/Alert";
import { Button, IconButton } from "../kit/Button";
import { createWork } from "../kit/work";
import { useOpenSession } from "../session/context";
import { ItemFold } from "./Fold";
import { bodyOf } from "./items";
import { offeredRemedy } from "./NoticeView";

const UNDELIVERED: Partial<Record<Delivery, string>> = {
  not_sent: "This message was not sent.",
  uncertain: "This message may not have arrived.",
  resent: "This message was sent again below.",
};

export function UserMessage(props: { id: ItemId; prompt: Prompt }) {
  const open = useOpenSession();
  const work = createWork();
  /** A remedy ends by sending the last message again. */
  const isRemedied = () =>
    offeredRemedy(open) && open.items.inOrder().findLast((item) => bodyOf(item, "user"))?.id === props.id;

  return (
    <div class="user-message">
      <Show when={props.prompt.attachments.length > 0}>
        <ul class="attachments" aria-label="Attachments">
          <Index each={props.prompt.attachments}>{(attachment) => <Attached attachment={attachment()} />}</Index>
        </ul>
      </Show>
      <Show
        when={props.prompt.label}
        fallback={
          <div class="sent">
            <IconButton label="Edit and send again" onClick={() => editInComposer(open.session.id, props.prompt)}>
              <Pencil />
            </IconButton>
            <Show when={props.prompt.text}>
              <p class="bubble">{props.prompt.text}</p>
            </Show>
          </div>
        }
      >
        <ItemFold item={props.id} class="bubble labelled" summary={<span>{props.prompt.label}</span>}>
          {props.prompt.text}
        </ItemFold>
      </Show>
      <Show when={UNDELIVERED[props.prompt.delivery]}>
        {(warning) => (
          <div class="actions">
            <span class="hint">{warning()}</span>
            <Show when={props.prompt.delivery !== "resent" && !isRemedied()}>
              <Button
                aria-disabled={work.busy()}
                onClick={() => work.run(() => ask({ type: "resend", item: props.id }))}
              >
                Resend
              </Button>
            </Show>
          </div>
        )}
      </Show>
      <Alert message={work.failure()} />
    </div>
  );
}

function Attached(props: { attachment: Attachment }) {
  const [address] = createResource(
    () => props.attachment.imageType && props.attachment.id,
    () => ask({ type: "attachedImage", attachment: props.attachment }).catch(report),
  );
  return (
    <li classList={{ file: !address() }}>
      <Show when={address()} fallback={[<Paperclip />, props.attachment.name]}>
        <img src={address()} alt={props.attachment.name} title={props.attachment.name} />
      </Show>
    </li>
  );
}
