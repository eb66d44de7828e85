import { createSignal, For, type JSX, Show } from "solid-js";
import { Button } from "../kit/Button";
import { counted } from "../kit/words";
import { draftOf, type Note } from "./notes";
import type { ProjectChoice } from "./ProjectSelect";
import { RuleForm } from "./RuleForm";
import type { Rest } from "./rest";
import { rulesApi } from "./rules";

const FIRST_SHOWN = 3;

/** Notes that say much the same, newest first. One that stands alone is just its row. */
export function NoteGroup(props: {
  notes: Note[];
  rest: Rest;
  projects: ProjectChoice[];
  children: (note: Note) => JSX.Element;
}) {
  const [promoting, setPromoting] = createSignal(false);
  const [whole, setWhole] = createSignal(false);
  const shown = () => (whole() ? props.notes : props.notes.slice(0, FIRST_SHOWN));

  return (
    <div classList={{ "note-group": props.notes.length > 1 }}>
      <Show when={props.notes.length > 1}>
        <header class="actions">
          <h3>{counted(props.notes.length, "similar note")}</h3>
          <Show when={!promoting()}>
            <Button onClick={() => setPromoting(true)}>Make one rule</Button>
          </Show>
        </header>
      </Show>
      <Show when={promoting()}>
        <RuleForm
          label="Rule from similar notes"
          initial={{ ...draftOf(props.notes), text: props.notes[0]?.text }}
          rest={props.rest}
          projects={props.projects}
          onSubmit={(rule) => rulesApi(props.rest).promote(rule, props.notes)}
          onCancel={() => setPromoting(false)}
        />
      </Show>
      <For each={shown()}>{props.children}</For>
      <Show when={shown().length < props.notes.length}>
        <Button look="quiet" onClick={() => setWhole(true)}>
          Show {props.notes.length - FIRST_SHOWN} more
        </Button>
      </Show>
    </div>
  );
}
