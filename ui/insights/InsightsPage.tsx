import { Show } from "solid-js";
import { Alert } from "../kit/Alert";
import { counted } from "../kit/words";
import { Frame } from "../profile/Frame";
import { call, type Rest } from "../profile/rest";
import { createWatch } from "../profile/watch";

export function InsightsPage(props: { rest: Rest; sessionTitle?: (id: string) => string | undefined }) {
  const summary = createWatch(() =>
    call<{ total_interactions: number; total_corrections: number }>(props.rest, "GET", "/developer/summary"),
  );
  return (
    <Frame title="Insights">
      <Alert message={summary.failure()} />
      <Show when={summary.value()}>
        {(all) => (
          <p>
            {counted(all().total_corrections, "correction")} in {counted(all().total_interactions, "response")}
          </p>
        )}
      </Show>
    </Frame>
  );
}
