import { For, type JSX } from "solid-js";
import { isFirstClick } from "./mouse";

/** A framed list. Each row's buttons belong in an element of the class `actions`. */
export function Rows<Row>(props: { each: Row[]; children: (row: Row) => JSX.Element }) {
  return (
    <ul class="rows" on:click={{ handleEvent: dropSecondClick, capture: true }}>
      <For each={props.each}>{(row) => <li>{props.children(row)}</li>}</For>
    </ul>
  );
}

/** The first click may have moved another row under the pointer. */
function dropSecondClick(event: MouseEvent) {
  if (!isFirstClick(event) && event.target instanceof Element && event.target.closest(".actions"))
    event.stopPropagation();
}
