import { createSignal, For, type JSX, onMount, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import { IconButton } from "./Button";
import { arrowStep, type Command } from "./commands";
import { shortcutLabel } from "./keys";
import "./menu.css";

const MARGIN = 8;

/** An icon button that opens a menu. Its children are its icon. */
export function Menu(props: { label: string; commands: Command[]; tabIndex?: number; children: JSX.Element }) {
  const [open, setOpen] = createSignal(false);
  let button!: HTMLButtonElement;

  function close() {
    setOpen(false);
    button.focus();
  }

  return (
    <span class="menu-button">
      <IconButton
        ref={button}
        label={props.label}
        tabIndex={props.tabIndex}
        aria-haspopup="menu"
        aria-expanded={open()}
        onClick={() => setOpen(true)}
      >
        {props.children}
      </IconButton>
      <Show when={open()}>
        <Items label={props.label} commands={props.commands} anchor={button} onClose={close} />
      </Show>
    </span>
  );
}

/** A modal dialog lifts the menu out of any scrolling pane, and takes the click that dismisses it. */
function Items(props: { label: string; commands: Command[]; anchor: HTMLElement; onClose: () => void }) {
  // The entries stay as they were when it opened, so that none moves under the pointer.
  const commands = props.commands;
  let popup!: HTMLDialogElement;

  onMount(() => {
    const { right, top, bottom } = props.anchor.getBoundingClientRect();
    popup.showModal();
    popup.querySelector("button")?.focus();
    const { offsetWidth: width, offsetHeight: height } = popup;
    popup.style.left = `${Math.max(MARGIN, right - width)}px`;
    popup.style.top = `${bottom + height + MARGIN > innerHeight ? Math.max(MARGIN, top - height) : bottom}px`;
  });

  function onKeyDown(event: KeyboardEvent) {
    const items = [...popup.querySelectorAll("button")];
    const focused = items.indexOf(document.activeElement as HTMLButtonElement);
    const step = arrowStep(event);
    if (step) items.at((focused + step) % items.length)?.focus();
    else if (event.key === "Escape" || event.key === "Tab") props.onClose();
    else return;
    event.preventDefault();
  }

  return (
    <dialog
      ref={popup}
      class="menu"
      aria-label={props.label}
      on:keydown={onKeyDown}
      on:click={(event) => event.target === popup && props.onClose()}
      onClose={() => props.onClose()}
    >
      <div role="menu" aria-label={props.label}>
        <For each={commands}>
          {(command) => (
            <button
              type="button"
              role="menuitem"
              classList={{ danger: command.danger }}
              onPointerMove={(event) => event.currentTarget.focus()}
              onClick={() => {
                props.onClose();
                command.run();
              }}
            >
              <Dynamic component={command.Icon} />
              {command.name}
              <span class="shortcut" aria-hidden="true">
                {command.shortcut && shortcutLabel(command.shortcut)}
              </span>
            </button>
          )}
        </For>
      </div>
    </dialog>
  );
}
