import { For, Show } from "solid-js";
import type { LatencyBucket } from "../../bridge/jfyi";
import { PageSection } from "../../widgets/page/PageSection";
import { Bar, NO_DATA, outOf } from "./figures";

export function Latency(props: { buckets: LatencyBucket[] }) {
  const timed = () => props.buckets.reduce((sum, { count }) => sum + count, 0);
  return (
    <PageSection
      title="Time to correct"
      hint="How soon after a response you corrected it, for corrections that were timed."
    >
      <Show when={timed() > 0} fallback={<p class="no-data">{NO_DATA}</p>}>
        <ul class="latencies">
          <For each={props.buckets}>
            {(entry) => (
              <li>
                <span>{entry.bucket.replace("-", "–").replace("s", " s")}</span>
                <Bar share={entry.count / timed()} />
                <span>{outOf(entry.count, timed())}</span>
              </li>
            )}
          </For>
        </ul>
      </Show>
    </PageSection>
  );
}
