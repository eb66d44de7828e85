import { For, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import { Alert } from "../../kit/Alert";
import { formatNumber, pluralize } from "../../kit/format";
import { createQuery } from "../../state/query";
import { PageSection } from "../../widgets/page/PageSection";

/** A section of Insights. */
export function TryRecords() {
  const records = createQuery({ topics: [], params: () => ({ type: "tryRecords" as const }), load: ask });
  return (
    <Show when={records.value()?.length} fallback={<Alert message={records.failure()} />}>
      <PageSection title="Whose work you keep" hint="When you tried one message with several agents, at any time.">
        <table class="facts agents">
          <thead>
            <tr>
              <th scope="col">Agent</th>
              <th scope="col" class="wide">
                Kept
              </th>
            </tr>
          </thead>
          <tbody>
            <For each={records.value()}>
              {(record) => (
                <tr>
                  <th scope="row">{record.agent}</th>
                  <td>
                    {formatNumber(record.kept)} of {pluralize(record.tries, "try", "tries")}
                  </td>
                </tr>
              )}
            </For>
          </tbody>
        </table>
      </PageSection>
    </Show>
  );
}
