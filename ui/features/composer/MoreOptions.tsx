import { Popover } from "@kobalte/core/popover";
import Ellipsis from "lucide-solid/icons/ellipsis";
import { createSignal, For, Show } from "solid-js";
import type { AgentOption } from "../../bridge/model";
import { IconButton } from "../../kit/Button";
import { Toggle } from "../../kit/Toggle";
import type { OnSet } from "./OptionPicker";
import { isSwitch, OptionPicker } from "./OptionPicker";

export function MoreOptions(props: { options: AgentOption[]; onSet: OnSet }) {
  const [open, setOpen] = createSignal(false);
  return (
    <Popover onOpenChange={setOpen} placement="top-start" gutter={8}>
      <Popover.Trigger as={IconButton} label="More options">
        <Ellipsis />
      </Popover.Trigger>
      {/* Kobalte moves the focus only into content that is mounted on opening. A portal would break the tab order. */}
      <Show when={open()}>
        <Popover.Content class="more-options floating" aria-label="More options">
          <For each={props.options}>
            {(option) => (
              <div>
                <div>
                  {option.name}
                  <p class="hint">{option.description}</p>
                </div>
                <Show when={isSwitch(option)} fallback={<OptionPicker option={option} onSet={props.onSet} />}>
                  <Toggle
                    aria-label={option.name}
                    aria-checked={option.value === true}
                    onClick={() => props.onSet(option, !option.value)}
                  />
                </Show>
              </div>
            )}
          </For>
        </Popover.Content>
      </Show>
    </Popover>
  );
}
