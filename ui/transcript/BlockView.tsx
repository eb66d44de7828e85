import { createEffect, onCleanup } from "solid-js";
import { tell } from "../app/trouble";
import { Markdown } from "../kit/Markdown";
import type { Slot } from "./items";

/** Code that is still growing is coloured once it has rested for this many milliseconds. */
const REST = 200;

export function BlockView(props: { slot: Slot }) {
  createEffect((delay: number) => {
    if (props.slot.block().needsHighlight) {
      const { item, index } = props.slot;
      const timer = setTimeout(() => tell({ type: "highlight", item, block: index }), delay);
      onCleanup(() => clearTimeout(timer));
    }
    return REST;
  }, 0);
  return <Markdown html={props.slot.block().html} />;
}
