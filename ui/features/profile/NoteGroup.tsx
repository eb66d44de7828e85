import { createMemo, createSignal, For, type JSX, Show } from "solid-js";
import { Button } from "../../kit/Button";
import { counted } from "../../kit/format";
import type { Note } from "./notes";

const FIRST_SHOWN = 3;

/** Notes that say much the same, newest first. One that stands alone is just its row. */
export function NoteGroup(props: {
  notes: Note[];
  /** Whether the user is at work on a note, which is then never folded away. */
  isInUse: (note: Note) => boolean;
  onMakeRule?: () => void;
  children: (note: Note) => JSX.Element;
}) {
  const [opened, setOpened] = createSignal(false);
  // Once it is whole it stays so, or a note would vanish as its tick is taken off.
  const whole = createMemo((was) => was || opened() || props.notes.slice(FIRST_SHOWN).some(props.isInUse), false);
  const shown = () => (whole() ? props.notes : props.notes.slice(0, FIRST_SHOWN));

  return (
    <div classList={{ "note-group": props.notes.length > 1 }}>
      <Show when={props.notes.length > 1}>
        <header class="actions">
          <h3>{counted(props.notes.length, "similar note")}</h3>
          <Show when={props.onMakeRule}>
            <Button onClick={() => props.onMakeRule?.()}>Make one rule</Button>
          </Show>
        </header>
      </Show>
      <For each={shown()}>{props.children}</For>
      <Show when={shown().length < props.notes.length}>
        <Button look="quiet" onClick={() => setOpened(true)}>
          Show {props.notes.length - FIRST_SHOWN} more
        </Button>
      </Show>
    </div>
  );
}
