import { createSignal, type JSX, onMount, Show } from "solid-js";
import { IconButton } from "./Button";
import type { Command } from "./commands";
import { lazyComponent } from "./lazy";

const MenuPopup = lazyComponent("MenuPopup", () => import("./MenuPopup"));

/** An icon button that opens a menu. Its children are its icon. */
export function Menu(props: { label: string; commands: Command[]; tabIndex?: number; children: JSX.Element }) {
  const [anchor, setAnchor] = createSignal<DOMRect>();
  let button!: HTMLButtonElement;

  // Kobalte loads after the first paint, so that neither start-up nor the first click waits for it.
  onMount(() => requestAnimationFrame(() => setTimeout(MenuPopup.preload)));

  function close(picked?: Command) {
    setAnchor(undefined);
    button.focus({ preventScroll: true });
    picked?.run();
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
        {(rectangle) => <MenuPopup label={props.label} commands={props.commands} anchor={rectangle} onClose={close} />}
      </Show>
    </>
  );
}
