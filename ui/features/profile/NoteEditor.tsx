import { createSignal, Show } from "solid-js";
import type { Note } from "../../bridge/jfyi";
import { Alert } from "../../kit/Alert";
import { FormCard } from "../../kit/FormCard";
import { TextArea } from "../../kit/TextArea";
import { TextField } from "../../kit/TextField";
import { createWork } from "../../kit/work";
import { isTyping, noteEdits } from "../../state/jfyi/drafts";
import { type NoteText, notesApi } from "../../state/jfyi/notes";
import { Conflict } from "../../widgets/jfyi/Conflict";

/** The form that edits note `id`. `note` is its current version, or undefined if it was deleted elsewhere. */
export function NoteEditor(props: { id: number; note?: Note }) {
  const overwriting = createWork();
  const [saving, setSaving] = createSignal(false);
  const close = () => noteEdits.close(props.id);

  /** The form's own change arrives just before the form closes, and is no conflict. */
  const differs = (opened: NoteText) =>
    !saving() && (props.note?.text !== opened.text || props.note.category !== opened.category);

  async function save(fields: NoteText, expected: NoteText) {
    setSaving(true);
    await (props.note ? notesApi.edit(props.id, fields, expected) : notesApi.add(fields)).finally(() =>
      setSaving(false),
    );
    close();
  }

  return (
    <Show when={noteEdits.of(props.id)}>
      {(edit) => (
        <FormCard
          label="Edit note"
          submit={props.note ? "Save note" : "Add note"}
          onSubmit={() => save(edit().fields, edit().opened)}
          onCancel={close}
        >
          <TextArea
            dir="auto"
            aria-label="Note"
            focused={!isTyping()}
            value={edit().fields.text}
            onValue={(text) => noteEdits.change(props.id, { ...edit().fields, text })}
          />
          <TextField
            aria-label="Category"
            placeholder="Category (optional)"
            value={edit().fields.category}
            onValue={(category) => noteEdits.change(props.id, { ...edit().fields, category })}
          />
          <Show when={differs(edit().opened)}>
            <Conflict
              kind="note"
              text={props.note?.text}
              facts={props.note?.category}
              onOverwrite={() => overwriting.run(() => save(edit().fields, props.note ?? edit().opened))}
            />
          </Show>
          <Alert message={overwriting.failure()} />
        </FormCard>
      )}
    </Show>
  );
}
