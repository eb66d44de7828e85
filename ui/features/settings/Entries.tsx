import { createSignal, type JSX, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { ListedEntry, Section } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { Confirm } from "../../kit/Confirm";
import { Rows } from "../../kit/Rows";
import { PageSection } from "../../widgets/page/PageSection";
import { EntryForm } from "./EntryForm";

const WORDING = {
  agents: {
    title: "Custom agents",
    noun: "agent",
    hint: "Any program that speaks the Agent Client Protocol (ACP) on its standard input and output.",
  },
  servers: {
    title: "MCP servers",
    noun: "server",
    hint: "Given to every agent when it next starts, beside Frond's own.",
  },
};

/** The custom agents or the MCP servers of `settings.json`. */
export function Entries(props: {
  section: Section;
  entries: ListedEntry[];
  onChanged: () => Promise<unknown>;
  /** More buttons for a row. */
  actions?: (name: string) => JSX.Element;
}) {
  const { title, noun, hint } = WORDING[props.section];
  const [adding, setAdding] = createSignal(false);

  function Row(row: { listed: ListedEntry }) {
    const [editing, setEditing] = createSignal(false);
    const name = () => row.listed.name;
    const remove = () => ask({ type: "removeEntry", section: props.section, name: name() }).then(props.onChanged);
    return (
      <Show
        when={!editing()}
        fallback={
          <EntryForm
            section={props.section}
            label={`Edit ${name()}`}
            listed={row.listed}
            onSaved={props.onChanged}
            onClose={() => setEditing(false)}
          />
        }
      >
        <article class="setting" aria-label={name()}>
          <div class="setting-text">
            <h3 class="clipped">{name()}</h3>
            <Show when={row.listed.entry}>
              {(entry) => <p class="clipped">{[entry().target, ...entry().args].join(" ")}</p>}
            </Show>
          </div>
          <div class="actions">
            <Button look="quiet" onClick={() => setEditing(true)}>
              Edit
            </Button>
            <Confirm
              title={`Remove ${name()}?`}
              text="Its entry is taken out of settings.json. Your sessions stay."
              verb="Remove"
              onConfirm={remove}
              look="quiet"
            >
              Remove
            </Confirm>
            <Show when={row.listed.entry}>{props.actions?.(name())}</Show>
          </div>
          <Alert message={row.listed.problem} />
        </article>
      </Show>
    );
  }

  return (
    <PageSection title={title} hint={hint} control={<Button onClick={() => setAdding(true)}>Add {noun}</Button>}>
      <Show when={adding()}>
        <EntryForm
          section={props.section}
          label={`New ${noun}`}
          onSaved={props.onChanged}
          onClose={() => setAdding(false)}
        />
      </Show>
      <Rows each={props.entries}>{(listed) => <Row listed={listed} />}</Rows>
    </PageSection>
  );
}
