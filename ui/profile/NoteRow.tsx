import Pencil from "lucide-solid/icons/pencil";
import Trash from "lucide-solid/icons/trash";
import { createSignal, Show } from "solid-js";
import { IconButton } from "../kit/Button";
import { FormCard } from "../kit/FormCard";
import { TextArea } from "../kit/TextArea";
import { TextField } from "../kit/TextField";
import { ago } from "../kit/time";
import { Confirm } from "./Confirm";
import { authorOf, type Note, notesApi } from "./notes";
import type { Rest } from "./rest";
import { GENERAL } from "./rules";
import { SessionLink } from "./SessionLink";

export function NoteRow(props: {
  note: Note;
  rest: Rest;
  now: number;
  selected: boolean;
  onSelected: (selected: boolean) => void;
}) {
  const api = notesApi(props.rest);
  const [editing, setEditing] = createSignal(false);
  const close = () => setEditing(false);

  function Form() {
    const [text, setText] = createSignal(props.note.text);
    const [category, setCategory] = createSignal(props.note.category);
    const save = () => api.update(props.note, { text: text(), category: category() }).then(close);
    return (
      <FormCard label="Edit note" submit="Save note" onSubmit={save} onCancel={close}>
        <TextArea aria-label="Note" focused value={text()} onValue={setText} />
        <TextField aria-label="Category" placeholder="Category (optional)" value={category()} onValue={setCategory} />
      </FormCard>
    );
  }

  return (
    <Show when={!editing()} fallback={<Form />}>
      <article class="line" aria-label={props.note.text}>
        <input
          type="checkbox"
          aria-label="Select note"
          checked={props.selected}
          onChange={(event) => props.onSelected(event.currentTarget.checked)}
        />
        <div class="line-body">
          <p class="line-text">{props.note.text}</p>
          <p class="line-facts">
            <Show when={props.note.category !== GENERAL}>
              <span class="chip clipped">{props.note.category}</span>
            </Show>
            {authorOf(props.note)} · {ago(props.note.created_at, props.now)}
            {props.note.source !== "correction" && ` · confidence ${props.note.confidence.toFixed(2)}`}
            <SessionLink session={props.note.session_id} place={props.note.place} />
          </p>
        </div>
        <div class="actions">
          <IconButton label="Edit note" onClick={() => setEditing(true)}>
            <Pencil />
          </IconButton>
          <Confirm
            title="Delete this note?"
            text={props.note.text}
            verb="Delete"
            onConfirm={() => api.remove(props.note)}
          >
            {(ask) => (
              <IconButton label="Delete note" onClick={ask}>
                <Trash />
              </IconButton>
            )}
          </Confirm>
        </div>
      </article>
    </Show>
  );
}
