import { createSignal, ErrorBoundary, For, lazy, Show } from "solid-js";
import { Alert } from "../kit/Alert";
import { Filter } from "../kit/Filter";
import { messageOf } from "../kit/failure";
import { Part } from "../profile/Part";
import { createWatch } from "../profile/watch";
import type { Day, InsightsApi } from "./api";
import { dayName, rate } from "./figures";

const TrendChart = lazy(async () => {
  mendLanguage();
  return { default: (await import("./TrendChart")).TrendChart };
});

/** In the C locale WebKitGTK names a language that `Intl` refuses, and uPlot hands it to `Intl` as it loads. */
function mendLanguage() {
  try {
    Intl.getCanonicalLocales(navigator.language);
  } catch {
    Object.defineProperty(navigator, "language", { value: "en" });
  }
}

const SPANS = [7, 30, 90];

/** The last `span` UTC days, with those that JFYI left out put back as empty ones. */
function everyDay(recorded: Day[], span: number): Day[] {
  return Array.from({ length: span }, (_, index) => {
    const date = new Date();
    date.setUTCDate(date.getUTCDate() - (span - 1 - index));
    const day = date.toISOString().slice(0, "YYYY-MM-DD".length);
    return recorded.find((known) => known.day === day) ?? { day, total: 0, corrected: 0 };
  });
}

export function Trend(props: { api: InsightsApi }) {
  const [span, setSpan] = createSignal(30);
  const days = createWatch(async () => everyDay(await props.api.trend(span()), span()), "day");
  const recorded = () => days.value()?.filter((day) => day.total > 0) ?? [];

  return (
    <Part
      title="Correction rate over time"
      hint="By UTC day. A day without responses is a gap."
      control={
        <Filter
          label="Period"
          choices={SPANS.map((value) => ({ value, name: `${value} days`, count: 0 }))}
          value={span()}
          onValue={setSpan}
        />
      }
    >
      <Alert message={days.failure()} />
      <div class="trend">
        <Show when={days.value()}>
          {(all) => (
            <Show when={recorded().length > 0} fallback={<p class="no-data">No data in these {all().length} days</p>}>
              <ErrorBoundary fallback={(cause) => <Alert message={`The chart cannot be drawn: ${messageOf(cause)}`} />}>
                <TrendChart days={all()} />
              </ErrorBoundary>
            </Show>
          )}
        </Show>
      </div>
      <Show when={recorded().length > 0}>
        <details>
          <summary>Show as a table</summary>
          <table class="facts">
            <thead>
              <tr>
                <th scope="col">Day</th>
                <th scope="col">Corrected</th>
              </tr>
            </thead>
            <tbody>
              <For each={recorded()}>
                {(day) => (
                  <tr>
                    <th scope="row">{dayName(day.day)}</th>
                    <td>{rate(day.corrected, day.total)}</td>
                  </tr>
                )}
              </For>
            </tbody>
          </table>
        </details>
      </Show>
    </Part>
  );
}
