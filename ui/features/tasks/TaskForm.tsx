import { Show } from "solid-js";
import type { TaskText } from "../../bridge/model";
import { FormCard } from "../../kit/FormCard";
import { TextArea } from "../../kit/TextArea";
import { TextField } from "../../kit/TextField";
import type { Form } from "../../state/form";

/** Renders nothing while `form` is closed. */
export function TaskForm(props: {
  form: Form<TaskText>;
  label: string;
  submit: string;
  onSubmit: (text: TaskText) => Promise<unknown>;
}) {
  const { form } = props;
  return (
    <Show when={form.fields()}>
      {(text) => (
        <FormCard
          label={props.label}
          submit={props.submit}
          onSubmit={() => props.onSubmit(text()).then(form.close)}
          onCancel={form.close}
        >
          <TextField
            aria-label="Title"
            placeholder="Title"
            focused
            value={text().title}
            onValue={(title) => form.change({ title })}
          />
          <TextArea
            aria-label="Description"
            placeholder="What should be done, in Markdown. Every session of this task is told it."
            value={text().description}
            onValue={(description) => form.change({ description })}
          />
        </FormCard>
      )}
    </Show>
  );
}
