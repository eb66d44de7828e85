import { createUniqueId, Index, Show } from "solid-js";
import { formatNumber } from "./format";

/** A row of radio buttons. A choice can show a count, unless that is zero. */
export function SegmentedControl<Value>(props: {
  label: string;
  choices: readonly { value: Value; name: string; count?: number }[];
  /** Lower, for a bar or a form. */
  compact?: boolean;
  value: Value;
  onValue: (value: Value) => void;
}) {
  const group = createUniqueId();
  return (
    <div class="segments" classList={{ filter: !props.compact }} role="radiogroup" aria-label={props.label}>
      <Index each={props.choices}>
        {(choice) => (
          <label>
            <input
              type="radio"
              name={group}
              checked={choice().value === props.value}
              onChange={() => props.onValue(choice().value)}
            />
            {choice().name} <Show when={choice().count}>{(count) => <span>{formatNumber(count())}</span>}</Show>
          </label>
        )}
      </Index>
    </div>
  );
}
