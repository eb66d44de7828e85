import { Popover } from "@kobalte/core/popover";
import ChevronDown from "lucide-solid/icons/chevron-down";
import Ellipsis from "lucide-solid/icons/ellipsis";
import { For, Show } from "solid-js";
import type { AgentOption, OptionValue, SessionId } from "../../bridge/model";
import { IconButton } from "../../kit/Button";
import { dispatch } from "../../state/errors";

const IN_FOOTER = ["model", "effort", "mode"];

/** The agent's options. Model, effort and mode are shown in a row, and the rest in a popover. */
export function Options(props: { session: SessionId; options: AgentOption[] }) {
  const primary = () =>
    IN_FOOTER.flatMap((category) => props.options.find((one) => one.category === category && !isSwitch(one)) ?? []);
  const others = () => props.options.filter((option) => !primary().includes(option));
  const set = (option: AgentOption, value: OptionValue) =>
    dispatch({ type: "setOption", session: props.session, option: option.id, value });
  return (
    <>
      <For each={primary()}>{(option) => <Picker option={option} onSet={set} />}</For>
      <Show when={others().length > 0}>
        <MoreOptions options={others()} onSet={set} />
      </Show>
    </>
  );
}

type OnSet = (option: AgentOption, value: OptionValue) => Promise<void>;

const isSwitch = (option: AgentOption) => typeof option.value === "boolean";

/** A transparent `select` covers the current choice's name, so the control is only as wide as that name. */
function Picker(props: { option: AgentOption; onSet: OnSet }) {
  const current = () => props.option.choices.find(({ id }) => id === props.option.value);

  async function pick(select: HTMLSelectElement) {
    await props.onSet(props.option, select.value);
    // Show the actual value again, in case the agent refused the change.
    select.value = String(props.option.value);
  }

  return (
    <span class="picker">
      <span class="clipped" aria-hidden="true">
        {current()?.name ?? props.option.value}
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

function MoreOptions(props: { options: AgentOption[]; onSet: OnSet }) {
  return (
    <Popover placement="top-start" gutter={8}>
      <Popover.Trigger as={IconButton} label="More options">
        <Ellipsis />
      </Popover.Trigger>
      <Popover.Content class="more-options floating" aria-label="More options">
        <For each={props.options}>
          {(option) => (
            <div>
              <div>
                {option.name}
                <p class="hint">{option.description}</p>
              </div>
              <Show when={isSwitch(option)} fallback={<Picker option={option} onSet={props.onSet} />}>
                <button
                  type="button"
                  class="switch"
                  role="switch"
                  aria-label={option.name}
                  aria-checked={option.value === true}
                  onClick={() => props.onSet(option, !option.value)}
                />
              </Show>
            </div>
          )}
        </For>
      </Popover.Content>
    </Popover>
  );
}
