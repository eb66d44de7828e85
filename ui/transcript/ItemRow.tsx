import CircleExclamationPoint from "lucide-solid/icons/circle-exclamation-point";
import Info from "lucide-solid/icons/info";
import TriangleExclamationPoint from "lucide-solid/icons/triangle-exclamation-point";
import { Match, Show, Switch } from "solid-js";
import { Dynamic } from "solid-js/web";
import { ask } from "../bridge/engine";
import type { Delivery, InvalidTag, ItemId, Notice, Prompt } from "../bridge/model";
import { CardView } from "../cards/CardView";
import { Alert } from "../kit/Alert";
import { Button } from "../kit/Button";
import { createWork } from "../kit/work";
import { ItemFold } from "./Fold";
import { bodyOf, type Item } from "./items";
import { PermissionRequest } from "./PermissionRequest";

/** An item that has a row to itself. */
export function ItemRow(props: { item: Item }) {
  return (
    <Switch>
      <Match when={bodyOf(props.item, "user")}>
        {(prompt) => <UserMessage id={props.item.id} prompt={prompt()} />}
      </Match>
      <Match when={bodyOf(props.item, "card")}>{(card) => <CardView id={props.item.id} card={card()} />}</Match>
      <Match when={bodyOf(props.item, "tool")}>
        {(tool) => (
          <PermissionRequest id={props.item.id} call={tool().call} diffs={tool().diffs} output={tool().output} />
        )}
      </Match>
      <Match when={bodyOf(props.item, "notice")}>{(notice) => <NoticeView notice={notice()} />}</Match>
      <Match when={bodyOf(props.item, "invalid_tag")}>{(tag) => <InvalidTagView tag={tag()} />}</Match>
      <Match when={bodyOf(props.item, "open_tag")}>
        <p class="open-tag">Writing a proposal…</p>
      </Match>
    </Switch>
  );
}

const UNDELIVERED: Partial<Record<Delivery, string>> = {
  not_sent: "This message was not sent.",
  uncertain: "This message may not have arrived.",
};

function UserMessage(props: { id: ItemId; prompt: Prompt }) {
  const work = createWork();
  return (
    <div class="user-message">
      <Show when={props.prompt.label} fallback={<p class="bubble">{props.prompt.text}</p>}>
        <ItemFold item={props.id} class="bubble labelled" summary={<span>{props.prompt.label}</span>}>
          {props.prompt.text}
        </ItemFold>
      </Show>
      <Show when={UNDELIVERED[props.prompt.delivery]}>
        {(warning) => (
          <div class="actions">
            <span class="hint">{warning()}</span>
            <Button aria-disabled={work.busy()} onClick={() => work.run(() => ask({ type: "resend", item: props.id }))}>
              Resend
            </Button>
          </div>
        )}
      </Show>
      <Alert message={work.failure()} />
    </div>
  );
}

const NOTICE_ICONS = { info: Info, warning: TriangleExclamationPoint, error: CircleExclamationPoint };

function NoticeView(props: { notice: Notice }) {
  return (
    <div class="notice" role="note" data-level={props.notice.level}>
      <Dynamic component={NOTICE_ICONS[props.notice.level]} />
      <p>{props.notice.text}</p>
      <Show when={props.notice.detail}>
        <pre class="output">{props.notice.detail}</pre>
      </Show>
    </div>
  );
}

function InvalidTagView(props: { tag: InvalidTag }) {
  const text = () => `The agent's proposal is invalid, so nothing was done. ${props.tag.reason}`;
  return <NoticeView notice={{ level: "warning", text: text(), detail: props.tag.source, remedy: null }} />;
}
