import { Show } from "solid-js";
import type { Card, ItemId } from "../../bridge/model";
import { ClosedCard } from "./ClosedCard";
import { OpenCard } from "./OpenCard";
import { isOpen } from "./wording";
import "./cards.css";

export function CardView(props: { id: ItemId; card: Card }) {
  return (
    <Show when={isOpen(props.card)} fallback={<ClosedCard id={props.id} card={props.card} />}>
      <OpenCard id={props.id} card={props.card} />
    </Show>
  );
}
