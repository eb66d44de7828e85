import { createMemo, ErrorBoundary, For } from "solid-js";
import type { Day } from "../../bridge/jfyi";
import { Alert } from "../../kit/Alert";
import { messageOf } from "../../kit/failure";
import { lazyComponent } from "../../kit/lazy";
import { PageSection } from "../../widgets/page/PageSection";
import { dayName, rate } from "./figures";

const TrendChart = lazyComponent("TrendChart", () => {
  fixNavigatorLanguage();
  return import("./TrendChart");
});

/** In the C locale WebKitGTK names a language that `Intl` refuses, and uPlot hands it to `Intl` as it loads. */
function fixNavigatorLanguage() {
  try {
    Intl.getCanonicalLocales(navigator.language);
  } catch {
    Object.defineProperty(navigator, "language", { value: "en" });
  }
}

const DAY_MS = 86_400_000;
/** A chart of all time covers at least so many days. */
const MIN_DAYS = 30;

/** The last `span` UTC days, or all since the first record. Days that JFYI omits are filled with zeros. */
function fillMissingDays(recorded: Day[], span: number | undefined): Day[] {
  const today = Math.floor(Date.now() / DAY_MS);
  const first = recorded[0] ? Date.parse(recorded[0].day) / DAY_MS : today;
  const length = span ?? Math.max(MIN_DAYS, today - first + 1);
  const known = new Map(recorded.map((entry) => [entry.day, entry]));
  return Array.from({ length }, (_, index) => {
    const day = new Date((today - (length - 1 - index)) * DAY_MS).toISOString().slice(0, "YYYY-MM-DD".length);
    return known.get(day) ?? { day, total: 0, corrected: 0, rate: null };
  });
}

export function Trend(props: { recorded: Day[]; days: number | undefined }) {
  const all = createMemo(() => fillMissingDays(props.recorded, props.days));
  return (
    <PageSection title="Correction rate over time" hint="By UTC day. A day without responses is a gap.">
      <div class="trend stack">
        <ErrorBoundary fallback={(cause) => <Alert message={`The chart cannot be drawn: ${messageOf(cause)}`} />}>
          <TrendChart days={all()} />
        </ErrorBoundary>
      </div>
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
            <For each={props.recorded}>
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
    </PageSection>
  );
}
