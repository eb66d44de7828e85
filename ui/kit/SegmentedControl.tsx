import { createUniqueId, Index, Show } from "solid-js";

/** Picks one of a few parts of a list, each with its size. */
export function Filter<Value>(props: {
  label: string;
  choices: { value: Value; name: string; count: number }[];
  value: Value;
  onValue: (value: Value) => void;
}) {
  const group = createUniqueId();
  return (
    <div class="segments filter" role="radiogroup" aria-label={props.label}>
      <Index each={props.choices}>
        {(choice) => (
          <label>
            <input
              type="radio"
              name={group}
              checked={choice().value === props.value}
              onChange={() => props.onValue(choice().value)}
            />
            {choice().name}{" "}
            <Show when={choice().count > 0}>
              <span>{choice().count.toLocaleString("en")}</span>
            </Show>
          </label>
        )}
      </Index>
    </div>
  );
}
