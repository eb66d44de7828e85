import ChevronDown from "lucide-solid/icons/chevron-down";
import { For, Show } from "solid-js";
import type { AgentOption, Choice, OptionValue } from "../../bridge/model";

export type OnSet = (option: AgentOption, value: OptionValue) => Promise<void>;

export const isSwitch = (option: AgentOption) => typeof option.value === "boolean";

/** A transparent `select` covers the current choice's name, so the control is only as wide as that name. */
export function OptionPicker(props: { option: AgentOption; onSet: OnSet }) {
  const current = () => props.option.choices.find(({ id }) => id === props.option.value);

  /** Claude calls a model "Default (recommended)", and names it only in the description. */
  function nameOf(choice: Choice | undefined) {
    const isUnnamed = props.option.category === "model" && /^default\b/i.test(choice?.name ?? "");
    return (isUnnamed && choice?.description?.split(" · ")[0]) || choice?.name;
  }

  async function pick(select: HTMLSelectElement) {
    await props.onSet(props.option, select.value);
    // Show the actual value again, in case the agent refused the change.
    select.value = String(props.option.value);
  }

  return (
    <span class="picker hoverable">
      <span class="clipped" aria-hidden="true">
        <Show when={props.option.category !== "model"}>
          <span class="picker-label">{props.option.name}: </span>
        </Show>
        {nameOf(current()) ?? props.option.value}
      </span>
      <ChevronDown />
      <select
        aria-label={props.option.name}
        title={current()?.description ?? props.option.name}
        onChange={(event) => pick(event.currentTarget)}
      >
        <For each={props.option.choices}>
          {(choice) => (
            <option value={choice.id} selected={choice === current()}>
              {choice.name}
            </option>
          )}
        </For>
      </select>
    </span>
  );
}
