import X from "lucide-solid/icons/x";
import { type JSX, onMount } from "solid-js";
import { IconButton } from "../../kit/Button";
import { preferences } from "../../state/preferences";
import { DEFAULT_SHARE, Divider } from "./Divider";
import "./pane.css";

/** The resizable frame that opens beside a chat or a list. Its parent is a flex row. */
export function Pane(props: {
  name: string;
  title: string;
  tooltip?: string;
  tools?: JSX.Element;
  closeLabel: string;
  onClose: () => void;
  children: JSX.Element;
}) {
  let pane!: HTMLElement;
  onMount(() => pane.focus());

  return (
    <section
      ref={pane}
      class="editor"
      aria-label={props.name}
      tabIndex={-1}
      style={{ "flex-basis": `${100 * (preferences.editorShare ?? DEFAULT_SHARE)}%` }}
      on:click={dropSecondClick}
    >
      <Divider />
      <header class="bar">
        <h2 class="clipped" title={props.tooltip}>
          {props.title}
        </h2>
        {props.tools}
        <IconButton label={props.closeLabel} onClick={() => props.onClose()}>
          <X />
        </IconButton>
      </header>
      {props.children}
    </section>
  );
}

const buttonOf = (event: Event) => (event.target instanceof Element ? event.target.closest("button") : null);

/** A decision takes its button away, and the rest of a double click must not press what comes in its place. */
function dropSecondClick(first: MouseEvent) {
  if (!buttonOf(first)) return;
  const drop = (next: MouseEvent) => next.detail > 1 && buttonOf(next) && next.stopPropagation();
  document.addEventListener("click", drop, { capture: true, once: true });
}
