import { createEffect, Index } from "solid-js";
import type { Suggestion, Suggestions } from "./suggestions";

/** The focus stays in the text area, whose `aria-activedescendant` is `${id}-${index}`. */
export function SuggestionList(props: { id: string; suggestions: Suggestions; onPick: (one: Suggestion) => void }) {
  const { list, active, token } = props.suggestions;
  let box!: HTMLDivElement;
  createEffect(() => box.children[active()]?.scrollIntoView({ block: "nearest" }));
  return (
    <div ref={box} id={props.id} class="suggestions floating" role="listbox" aria-label={token()?.kind} tabIndex={-1}>
      <Index each={list()}>
        {(one, index) => (
          <div
            id={`${props.id}-${index}`}
            class="hoverable"
            role="option"
            tabIndex={-1}
            aria-selected={index === active()}
            onMouseDown={(event) => {
              event.preventDefault();
              props.onPick(one());
            }}
          >
            <span class="name clipped">
              {one().name} <i>{one().hint}</i>
            </span>
            <span class="hint clipped">{one().description}</span>
          </div>
        )}
      </Index>
    </div>
  );
}
