import { Show } from "solid-js";
import { createStore } from "solid-js/store";
import { ask } from "../../bridge/engine";
import type { ListedEntry, Section } from "../../bridge/model";
import { FormCard } from "../../kit/FormCard";
import { TextArea } from "../../kit/TextArea";
import { TextField } from "../../kit/TextField";

/** Adds a custom agent or an MCP server, or changes the one that is `listed`. */
export function EntryForm(props: {
  section: Section;
  label: string;
  listed?: ListedEntry;
  onSaved: () => Promise<unknown>;
  onClose: () => void;
}) {
  const before = props.listed?.entry;
  const argsBefore = before?.args.join("\n") ?? "";
  const [form, setForm] = createStore({
    name: props.listed?.name ?? "",
    remote: before?.remote ?? false,
    target: before?.target ?? "",
    args: argsBefore,
    values: before?.values.join("\n") ?? "",
  });

  async function save() {
    // An argument that is empty or holds a line break would not survive being split again.
    const args = before && form.args === argsBefore ? [...before.args] : form.args.split("\n").filter(Boolean);
    const entry = { ...form, args: form.remote ? [] : args, values: form.values.split("\n") };
    await ask({ type: "saveEntry", section: props.section, previous: props.listed?.name ?? null, entry });
    await props.onSaved();
    props.onClose();
  }

  return (
    <FormCard label={props.label} submit="Save" onSubmit={save} onCancel={props.onClose}>
      <div class="entry-fields">
        <span>Name</span>
        <TextField aria-label="Name" focused value={form.name} onValue={(name) => setForm({ name })} />
        <Show when={props.section === "servers"}>
          <span>Reached by</span>
          <select
            aria-label="Reached by"
            value={form.remote ? "url" : "command"}
            onChange={(event) => setForm({ remote: event.currentTarget.value === "url" })}
          >
            <option value="command">A command</option>
            <option value="url">A URL</option>
          </select>
        </Show>
        <span>{form.remote ? "URL" : "Command"}</span>
        <TextField
          aria-label={form.remote ? "URL" : "Command"}
          placeholder={form.remote ? "https://…" : "The program alone, without arguments"}
          value={form.target}
          onValue={(target) => setForm({ target })}
        />
        <Show when={!form.remote}>
          <span>Arguments</span>
          <TextArea
            aria-label="Arguments"
            placeholder="One on each line"
            value={form.args}
            onValue={(args) => setForm({ args })}
          />
        </Show>
        <span>{form.remote ? "Headers" : "Variables"}</span>
        <TextArea
          aria-label={form.remote ? "Headers" : "Variables"}
          placeholder={`${form.remote ? "Name: value" : "NAME=value"}, one on each line`}
          value={form.values}
          onValue={(values) => setForm({ values })}
        />
        <p class="hint">
          For a key, write <code>$&#123;MY_KEY&#125;</code>. Frond takes its value from your login shell.
        </p>
      </div>
    </FormCard>
  );
}
