import { createEffect, createSignal, onCleanup, onMount, Show } from "solid-js";
import Plot from "uplot";
import type { Day } from "../../bridge/jfyi";
import { createMediaQuery } from "../../kit/listen";
import { dayName, rate } from "./figures";
import "uplot/dist/uPlot.min.css";

const HEIGHT = 190;
const QUARTERS = [0, 0.25, 0.5, 0.75, 1];
const DAYS_BETWEEN_LABELS = [1, 2, 7, 14, 28, 56, 91, 182, 365, 730, 1825, 3650, 18_250];

/** Each day's correction rate as a line, over bars of the responses that it rests on. */
export function TrendChart(props: { days: Day[] }) {
  const [hovered, setHovered] = createSignal<number>();
  const followTheme = createThemeChanges();
  let frame!: HTMLDivElement;

  createEffect(() => {
    followTheme();
    const rates = props.days.map((day) => (day.total > 0 ? day.corrected / day.total : null));
    const totals = props.days.map((day) => day.total || null);
    const plot = new Plot(options(frame, props.days, setHovered), [[...props.days.keys()], totals, rates], frame);
    const observer = new ResizeObserver(() => plot.setSize({ width: frame.clientWidth, height: HEIGHT }));
    observer.observe(frame);
    onCleanup(() => {
      observer.disconnect();
      plot.destroy();
    });
  });

  return (
    <>
      <p class="legend hint" aria-hidden="true">
        <span class="rate">Corrected</span>
        <span class="total">Responses</span>
        <Show when={props.days[hovered() ?? -1]}>
          {(day) => (
            <strong>
              {dayName(day().day)}: {rate(day().corrected, day().total)}
            </strong>
          )}
        </Show>
      </p>
      <div ref={frame} role="img" aria-label="Chart of the daily correction rate. A table of it follows." />
    </>
  );
}

function options(frame: HTMLElement, days: Day[], onPoint: (index: number | undefined) => void): Plot.Options {
  const accent = colour(frame, "--accent");
  const line = colour(frame, "--line");
  const nameAt = (index: number) => (days[index] ? dayName(days[index].day) : "");
  const axis = { stroke: colour(frame, "--dim"), font: '11px "Inter Variable", sans-serif', ticks: { show: false } };
  const bare = { ...axis, grid: { show: false } };
  // A multiple of four, so that the counts fall on the rate's grid lines.
  const maxTotal = 4 * Math.ceil(Math.max(...days.map((day) => day.total)) / 4);
  return {
    width: frame.clientWidth,
    height: HEIGHT,
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: false } },
    hooks: { setCursor: [(plot) => onPoint(plot.cursor.idx ?? undefined)] },
    scales: {
      x: { time: false, range: [-0.5, days.length - 0.5] },
      y: { range: [0, 1] },
      total: { range: [0, maxTotal] },
    },
    axes: [
      { ...bare, size: 24, space: 84, incrs: DAYS_BETWEEN_LABELS, values: (_, at) => at.map(nameAt) },
      {
        ...axis,
        size: 42,
        splits: QUARTERS,
        grid: { stroke: line, width: 1 },
        values: (_, shares) => shares.map((share) => `${100 * share}%`),
      },
      { ...bare, size: 40, side: 1, scale: "total", splits: QUARTERS.map((share) => share * maxTotal) },
    ],
    series: [
      {},
      { scale: "total", fill: line, width: 0, points: { show: false }, paths: Plot.paths.bars?.({ size: [0.6, 28] }) },
      { stroke: accent, width: 2, points: { show: true, size: 6, fill: accent } },
    ],
  };
}

/** A canvas cannot read `light-dark()`, so an element resolves the theme's colour for it. */
function colour(element: HTMLElement, name: string): string {
  element.style.color = `var(${name})`;
  return getComputedStyle(element).color;
}

/** A signal that changes with the theme, whether the user or the system changes that. */
function createThemeChanges() {
  const systemIsDark = createMediaQuery("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  const [chosen, setChosen] = createSignal(root.dataset.theme);
  const observer = new MutationObserver(() => setChosen(root.dataset.theme));
  onMount(() => observer.observe(root, { attributeFilter: ["data-theme"] }));
  onCleanup(() => observer.disconnect());
  return () => [chosen(), systemIsDark()];
}
