import { For, Show } from "solid-js";
import type { AgentOption, OptionValue, SessionId } from "../../bridge/model";
import { lazyComponent } from "../../kit/lazy";
import { dispatch } from "../../state/errors";
import { isSwitch, OptionPicker } from "./OptionPicker";

const MoreOptions = lazyComponent("MoreOptions", () => import("./MoreOptions"));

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
      <For each={primary()}>{(option) => <OptionPicker option={option} onSet={set} />}</For>
      <Show when={others().length > 0}>
        <MoreOptions options={others()} onSet={set} />
      </Show>
    </>
  );
}
