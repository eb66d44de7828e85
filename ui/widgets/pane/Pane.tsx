import X from "lucide-solid/icons/x";
import { type JSX, onMount } from "solid-js";
import { IconButton } from "../../kit/Button";
import { isFirstClick } from "../../kit/mouse";
import { preferences } from "../../state/preferences";
import { DEFAULT_SHARE, Divider } from "./Divider";
import "./pane.css";

/** The resizable frame that opens beside a chat or a list. Its parent is a flex row. */
export function Pane(props: {
  name: string;
  title: string;
  tooltip?: string;
  tools?: JSX.Element;
  /** It covers what it would be beside. */
  wide?: boolean;
  closeLabel: string;
  onClose: () => void;
  children: JSX.Element;
}) {
  let pane!: HTMLElement;
  onMount(() => pane.focus());

  return (
    <section
      ref={pane}
      class="pane"
      classList={{ wide: props.wide }}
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

/** A decision replaces its button, and the second half of a double click must not press the replacement. */
function dropSecondClick(first: MouseEvent) {
  if (!buttonOf(first)) return;
  const drop = (next: MouseEvent) => !isFirstClick(next) && buttonOf(next) && next.stopPropagation();
  document.addEventListener("click", drop, { capture: true, once: true });
}
