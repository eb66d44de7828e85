import ChevronRight from "lucide-solid/icons/chevron-right";
import { type JSX, Show } from "solid-js";
import { createStore } from "solid-js/store";
import type { ItemId } from "../bridge/model";
import "./fold.css";

type Props = { class?: string; summary: JSX.Element; children: JSX.Element };

/** A collapsible line. Its content is rendered only while it is open. */
export function Fold(props: Props & { open: boolean; onToggle: (open: boolean) => void }) {
  return (
    <details
      class={`fold ${props.class ?? ""}`}
      open={props.open}
      onToggle={(event) => props.onToggle(event.currentTarget.open)}
    >
      <summary>
        <ChevronRight class="chevron" />
        {props.summary}
      </summary>
      <Show when={props.open}>
        <div class="fold-body">{props.children}</div>
      </Show>
    </details>
  );
}

const [opened, setOpened] = createStore<Record<ItemId, boolean>>({});

export const openItemFold = (item: ItemId) => setOpened(item, true);

/** An item's fold, which stays open when its row is scrolled away and unmounted. */
export function ItemFold(props: Props & { item: ItemId }) {
  return <Fold {...props} open={opened[props.item] ?? false} onToggle={(open) => setOpened(props.item, open)} />;
}
