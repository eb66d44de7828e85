import { MenuContent, MenuItem, MenuPortal, MenuRoot, useMenuContext } from "@kobalte/core/menu";
import { For, onMount, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import type { Command } from "./commands";
import { shortcutLabel } from "./keys";
import "./menu.css";

type Props = { label: string; commands: Command[]; anchor: DOMRect; onClose: (picked?: Command) => void };

/** The list of a `Menu`. It is open for as long as it is mounted. */
export function MenuPopup(props: Props) {
  return (
    <MenuRoot
      open
      onOpenChange={(open) => open || props.onClose()}
      getAnchorRect={() => props.anchor}
      placement="bottom-end"
      gutter={4}
      overlap
      modal={false}
    >
      <Items {...props} />
    </MenuRoot>
  );
}

function Items(props: Props) {
  // The entries stay as they were when it opened, so that none moves under the pointer.
  const commands = props.commands;
  const menu = useMenuContext();
  onMount(() => menu.open("first"));

  function onKeyDown(event: KeyboardEvent) {
    // Enter must not also press the button that gets the focus next.
    if (event.key === "Enter" || event.key === " ") event.preventDefault();
    if (event.key === "Tab") props.onClose();
  }

  return (
    <MenuPortal>
      {/* This takes the click that closes the menu. Kobalte's modal mode would too, but fails accessibility checks. */}
      <div class="menu-backdrop" onPointerDown={(event) => event.preventDefault()} />
      <MenuContent
        class="menu"
        aria-label={props.label}
        onKeyDown={onKeyDown}
        onCloseAutoFocus={(event) => event.preventDefault()}
      >
        <For each={commands}>
          {(command) => (
            <>
              <Show when={command.danger}>
                <hr />
              </Show>
              <MenuItem
                classList={{ danger: command.danger }}
                onSelect={() => props.onClose(command)}
                closeOnSelect={false}
              >
                <Dynamic component={command.Icon} />
                {command.name}
                <span class="shortcut" aria-hidden="true">
                  {command.shortcut && shortcutLabel(command.shortcut)}
                </span>
              </MenuItem>
            </>
          )}
        </For>
      </MenuContent>
    </MenuPortal>
  );
}
