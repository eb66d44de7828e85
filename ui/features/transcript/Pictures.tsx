import { createMemo, createResource, For } from "solid-js";
import { ask } from "../../bridge/engine";
import type { ItemId } from "../../bridge/model";
import { showError } from "../../state/errors";

/** An item's images, which are fetched only once they are on screen. */
export function Pictures(props: { item: ItemId; count: number }) {
  const count = createMemo(() => props.count);
  const [addresses] = createResource(count, () => ask({ type: "images", item: props.item }).catch(showError));
  return (
    <div class="pictures">
      <For each={addresses.latest}>{(address) => <img src={address} alt="Sent by the agent" />}</For>
    </div>
  );
}
