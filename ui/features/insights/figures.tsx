import { Show } from "solid-js";
import { formatNumber } from "../../kit/format";

export const NO_DATA = "No data";

/** Never rounds to 0% or 100% unless that is exact. */
export function percent(part: number, total: number): string {
  if (total === 0) return NO_DATA;
  const rounded = Math.round((100 * part) / total);
  if (rounded === 0 && part > 0) return "<1%";
  if (rounded === 100 && part < total) return ">99%";
  return `${rounded}%`;
}

export const outOf = (part: number, total: number) => `${formatNumber(part)} of ${formatNumber(total)}`;

export const rate = (part: number, total: number) =>
  total === 0 ? NO_DATA : `${percent(part, total)} (${outOf(part, total)})`;

/** A UTC day, which is what JFYI counts by. */
export function dayName(day: string): string {
  const year = new Date(day).getUTCFullYear() === new Date().getUTCFullYear() ? undefined : "numeric";
  return new Date(day).toLocaleDateString("en", { day: "numeric", month: "short", year, timeZone: "UTC" });
}

/** A number with a note on how it was calculated. Its parent must be a `dl` with the class `figures`. */
export function Figure(props: { name: string; value: string | undefined; basis: string }) {
  return (
    <div>
      <dt class="label">{props.name}</dt>
      <dd>
        <Show when={props.value} fallback={<strong class="empty">{NO_DATA}</strong>}>
          <strong>{props.value}</strong>
        </Show>
        <span class="hint">{props.basis}</span>
      </dd>
    </div>
  );
}

/** A decorative bar for a share. The text beside it gives the number. */
export function Bar(props: { share: number }) {
  return (
    <span class="share" aria-hidden="true">
      <span style={{ width: `${100 * props.share}%` }} />
    </span>
  );
}
