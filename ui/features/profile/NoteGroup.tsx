import { createMemo, createSignal, For, type JSX, Show } from "solid-js";
import type { Note } from "../../bridge/jfyi";
import { Button } from "../../kit/Button";
import { pluralize } from "../../kit/format";

const FIRST_SHOWN = 3;

/** Similar notes, newest first. A group of one is shown as a plain row. */
export function NoteGroup(props: {
  notes: Note[];
  /** Whether a note is selected or being edited. Such a note is never hidden. */
  isInUse: (note: Note) => boolean;
  onMakeRule?: () => void;
  children: (note: Note) => JSX.Element;
}) {
  const [opened, setOpened] = createSignal(false);
  // A group stays expanded, or a note would vanish when it is deselected.
  const expanded = createMemo((was) => was || opened() || props.notes.slice(FIRST_SHOWN).some(props.isInUse), false);
  const shown = () => (expanded() ? props.notes : props.notes.slice(0, FIRST_SHOWN));

  return (
    <div classList={{ "note-group": props.notes.length > 1 }}>
      <Show when={props.notes.length > 1}>
        <header class="actions">
          <h3 class="hint">{pluralize(props.notes.length, "similar note")}</h3>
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
