import { Show } from "solid-js";
import { Button } from "./Button";
import { formatNumber } from "./format";

/** The end of a list that goes on. `unlisted` is how many rows follow, if that is known. */
export function ShowMore(props: { unlisted?: number; onClick: () => void }) {
  return (
    <div class="show-more">
      <Button onClick={() => props.onClick()}>Show more</Button>
      <Show when={props.unlisted}>{(count) => <span class="hint">{formatNumber(count())} not shown</span>}</Show>
    </div>
  );
}
