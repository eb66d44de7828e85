import { Match, Show, Switch } from "solid-js";
import type { InvalidTag } from "../../bridge/model";
import { bodyOf, type Item } from "../../state/items";
import { interventionIn } from "../../state/permission";
import { ClosedCard } from "../cards/ClosedCard";
import { OpenCard } from "../cards/OpenCard";
import { isOpen } from "../cards/wording";
import { QuestionView } from "../question/QuestionView";
import { GuardRow } from "./GuardRow";
import { NoticeView } from "./NoticeView";
import { PermissionRequest } from "./PermissionRequest";
import { Pictures } from "./Pictures";
import { UserMessage } from "./UserMessage";

/** An item that has a row to itself. */
export function ItemRow(props: { item: Item }) {
  const { id } = props.item;
  return (
    <Switch>
      <Match when={bodyOf(props.item, "user")}>
        {(prompt) => <UserMessage id={id} turn={props.item.turn} prompt={prompt()} />}
      </Match>
      <Match when={bodyOf(props.item, "card")}>
        {(card) => (
          <Show when={isOpen(card())} fallback={<ClosedCard id={id} card={card()} />}>
            <OpenCard id={id} card={card()} />
          </Show>
        )}
      </Match>
      <Match when={bodyOf(props.item, "tool")}>
        {(tool) => (
          <Show when={interventionIn(tool().call)} fallback={<PermissionRequest id={id} tool={tool()} />}>
            {(note) => <GuardRow id={id} tool={tool()} note={note()} />}
          </Show>
        )}
      </Match>
      <Match when={bodyOf(props.item, "question")}>{(asked) => <QuestionView id={id} question={asked()} />}</Match>
      <Match when={bodyOf(props.item, "image")}>
        <Pictures item={id} count={1} />
      </Match>
      <Match when={bodyOf(props.item, "notice")}>{(notice) => <NoticeView id={id} notice={notice()} />}</Match>
      <Match when={bodyOf(props.item, "invalid_tag")}>
        {(tag) => <NoticeView id={id} notice={warningOf(tag())} />}
      </Match>
      <Match when={bodyOf(props.item, "open_tag")}>
        <p class="open-tag">Writing a proposal…</p>
      </Match>
    </Switch>
  );
}

function warningOf(tag: InvalidTag) {
  const text = `The agent's proposal is invalid, so nothing was done. ${tag.reason}`;
  return { level: "warning" as const, text, detail: tag.source, remedy: null, continuedIn: null };
}
