import { createSignal, For, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Document, NewEntry, ProjectId } from "../../bridge/model";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { FormCard } from "../../kit/FormCard";
import { TextArea } from "../../kit/TextArea";
import { TextField } from "../../kit/TextField";
import { showError } from "../../state/errors";
import type { Form } from "../../state/form";
import type { Editor } from "../../widgets/editor/editor";
import { secretsWarning } from "./Accept";

export const BLANK_ENTRY: NewEntry = { name: "", description: "", entryType: "project", body: "" };

const TYPES = [
  { value: "project", name: "About this project" },
  { value: "reference", name: "About something outside it" },
  { value: "feedback", name: "How you want work done" },
] as const;

/** Renders nothing while `form` is closed. */
export function EntryForm(props: {
  project: ProjectId;
  form: Form<NewEntry>;
  editor: Editor;
  onCreate: (name: string) => void;
}) {
  const { form } = props;
  const [risky, setRisky] = createSignal<Document>();
  const dismiss = () => setRisky(undefined);

  async function create(entry: NewEntry) {
    const created = await ask({ type: "createEntry", project: props.project, entry });
    form.close();
    props.onCreate(created.key.name);
    if (created.secrets.length > 0) setRisky(created);
  }

  function edit(created: Document) {
    dismiss();
    props.editor.openDocument(created.key).catch(showError);
  }

  return (
    <>
      <Show when={form.fields()}>
        {(entry) => (
          <FormCard label="New entry" submit="Create entry" onSubmit={() => create(entry())} onCancel={form.close}>
            <div class="page-filters">
              <TextField
                aria-label="Name"
                placeholder="Name, such as valve-timing"
                spellcheck={false}
                focused
                value={entry().name}
                onValue={(name) => form.change({ name })}
              />
              <select
                aria-label="Type"
                onChange={(event) => form.change({ entryType: event.currentTarget.value as NewEntry["entryType"] })}
              >
                <For each={TYPES}>
                  {(type) => (
                    <option value={type.value} selected={type.value === entry().entryType}>
                      {type.name}
                    </option>
                  )}
                </For>
              </select>
            </div>
            <TextField
              aria-label="Description"
              placeholder="When an agent should read it, in one line"
              value={entry().description}
              onValue={(description) => form.change({ description })}
            />
            <TextArea
              aria-label="Text"
              placeholder="What it should know, in Markdown"
              value={entry().body}
              onValue={(body) => form.change({ body })}
            />
          </FormCard>
        )}
      </Show>
      <Show when={risky()} keyed>
        {(created) => (
          <Dialog
            title={`Check ${created.key.name}`}
            text={`${secretsWarning(created)} The entry is saved, and agents can read it until you take that out.`}
            onDismiss={dismiss}
          >
            <Button onClick={dismiss}>Keep it</Button>
            <Button look="primary" onClick={() => edit(created)}>
              Edit entry
            </Button>
          </Dialog>
        )}
      </Show>
    </>
  );
}
