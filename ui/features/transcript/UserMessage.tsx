import BookmarkPlus from "lucide-solid/icons/bookmark-plus";
import Columns3 from "lucide-solid/icons/columns-3";
import Copy from "lucide-solid/icons/copy";
import CornerLeftDown from "lucide-solid/icons/corner-left-down";
import Ellipsis from "lucide-solid/icons/ellipsis";
import Paperclip from "lucide-solid/icons/paperclip";
import Pencil from "lucide-solid/icons/pencil";
import { createResource, Index, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Attachment, Delivery, ItemId, Prompt, TurnId } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button, IconButton } from "../../kit/Button";
import { copy } from "../../kit/clipboard";
import type { Command } from "../../kit/commands";
import { Menu } from "../../kit/Menu";
import { createWork } from "../../kit/work";
import { setRewinding, setTrying } from "../../state/dialogs";
import { editInComposer } from "../../state/draft";
import { showError } from "../../state/errors";
import { bodyOf } from "../../state/items";
import { useOpenSession } from "../../state/open-session";
import { usualWorktree } from "../../state/worktree";
import { ItemFold } from "../../widgets/Fold";
import { draftRule } from "../corrections/drafts";
import { offeredRemedy } from "./NoticeView";

const UNDELIVERED: Partial<Record<Delivery, string>> = {
  not_sent: "This message was not sent.",
  uncertain: "This message may not have arrived.",
  resent: "This message was sent again below.",
  handed_over: "This message moved to the new session.",
};

/** Laying out more characters would freeze the window. `frond run` can send a whole log as a message. */
const MAX_SHOWN_LENGTH = 64_000;

export function UserMessage(props: { id: ItemId; turn: TurnId | null; prompt: Prompt }) {
  const open = useOpenSession();
  const work = createWork();
  /** A remedy resends the last message itself, so Resend is hidden while one is offered. */
  const isRemedied = () =>
    offeredRemedy(open) && open.items.inOrder().findLast((item) => bodyOf(item, "user"))?.id === props.id;
  const { session } = open;
  /** A message that joined a turn cannot be gone back to. */
  const turn = () => (props.prompt.steering ? null : props.turn);
  const reuse = () => editInComposer(session.id, props.prompt);

  function edit() {
    const begun = turn();
    if (begun) setRewinding({ session, item: props.id, turn: begun, text: props.prompt.text });
    else reuse();
  }

  const tryWith = () =>
    setTrying({
      message: { kind: "sent", item: props.id },
      agent: session.agent,
      worktree: usualWorktree(session.project.id),
    });
  const ownCommands: Command[] = [
    { name: "Make a rule…", Icon: BookmarkPlus, run: () => draftRule(session.id, "message", props.id) },
    { name: "Put in the composer", Icon: CornerLeftDown, run: reuse },
  ];
  const commands = (): Command[] => [
    ...(props.prompt.label ? [] : ownCommands),
    ...(open.branch() && turn() ? [{ name: "Try with…", Icon: Columns3, run: tryWith }] : []),
    { name: "Copy", Icon: Copy, run: () => copy(props.prompt.text).catch(showError) },
  ];
  const MessageMenu = () => (
    <Menu label="Message menu" commands={commands()}>
      <Ellipsis />
    </Menu>
  );

  return (
    <div class="user-message stack">
      <Show when={props.prompt.attachments.length > 0}>
        <ul class="attachments" aria-label="Attachments">
          <Index each={props.prompt.attachments}>{(attachment) => <Attached attachment={attachment()} />}</Index>
        </ul>
      </Show>
      <Show
        when={props.prompt.label}
        fallback={
          <div class="sent">
            <IconButton label="Edit and send again" onClick={edit}>
              <Pencil />
            </IconButton>
            <Show when={props.prompt.text}>
              <MessageMenu />
              <p class="bubble">
                {props.prompt.text.slice(0, MAX_SHOWN_LENGTH)}
                <Show when={props.prompt.text.length > MAX_SHOWN_LENGTH}>
                  <span class="hint">{"…\n\nThe rest is too long to show. Copy, in the menu, takes all of it."}</span>
                </Show>
              </p>
            </Show>
          </div>
        }
      >
        <div class="sent">
          <MessageMenu />
          <ItemFold item={props.id} class="bubble labelled" summary={<span>{props.prompt.label}</span>}>
            {props.prompt.text}
          </ItemFold>
        </div>
      </Show>
      <Show when={props.prompt.steering && props.prompt.delivery === "delivered"}>
        <span class="hint">Added to the running turn</span>
      </Show>
      <Show when={UNDELIVERED[props.prompt.delivery]}>
        {(warning) => (
          <div class="actions">
            <span class="hint">{warning()}</span>
            <Show when={["not_sent", "uncertain"].includes(props.prompt.delivery) && !isRemedied()}>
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
    () => ask({ type: "attachedImage", attachment: props.attachment }).catch(showError),
  );
  return (
    <li classList={{ file: !address() }}>
      <Show when={address()} fallback={[<Paperclip />, props.attachment.name]}>
        <img src={address()} alt={props.attachment.name} title={props.attachment.name} />
      </Show>
    </li>
  );
}
