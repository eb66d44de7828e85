import { MenuContent, MenuItem, MenuPortal, MenuRoot, useMenuContext } from "@kobalte/core/menu";
import { createSignal, For, type JSX, onMount, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import { IconButton } from "./Button";
import type { Command } from "./commands";
import { shortcutLabel } from "./keys";
import "./menu.css";

/**
 * An icon button that opens a menu. Its children are its icon. Every session and message has one, so Kobalte's part is
 * mounted only while the menu is open.
 */
export function Menu(props: { label: string; commands: Command[]; tabIndex?: number; children: JSX.Element }) {
  const [anchor, setAnchor] = createSignal<DOMRect>();
  let button!: HTMLButtonElement;

  function close(picked?: Command) {
    setAnchor(undefined);
    // The menu traps the focus until it is unmounted.
    queueMicrotask(() => {
      button.focus({ preventScroll: true });
      picked?.run();
    });
  }

  return (
    <>
      <IconButton
        ref={button}
        label={props.label}
        tabIndex={props.tabIndex}
        aria-haspopup="menu"
        aria-expanded={anchor() !== undefined}
        onClick={() => setAnchor(button.getBoundingClientRect())}
      >
        {props.children}
      </IconButton>
      <Show when={anchor()} keyed>
        {(rectangle) => (
          <MenuRoot
            open
            onOpenChange={(open) => open || close()}
            getAnchorRect={() => rectangle}
            placement="bottom-end"
            gutter={4}
            overlap
            preventScroll={false}
          >
            <Items label={props.label} commands={props.commands} onClose={close} />
          </MenuRoot>
        )}
      </Show>
    </>
  );
}

function Items(props: { label: string; commands: Command[]; onClose: (picked?: Command) => void }) {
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
      <MenuContent
        class="menu"
        aria-label={props.label}
        onKeyDown={onKeyDown}
        onCloseAutoFocus={(event) => event.preventDefault()}
      >
        <For each={commands}>
          {(command) => (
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
          )}
        </For>
      </MenuContent>
    </MenuPortal>
  );
}
