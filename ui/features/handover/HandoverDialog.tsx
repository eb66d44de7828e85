import { createResource, createUniqueId, For, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { ItemId, Prompt, Session } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { makeKeyboardScrollable } from "../../kit/focus";
import { isShortcut, shortcutLabel } from "../../kit/keys";
import { TextArea } from "../../kit/TextArea";
import { createWork } from "../../kit/work";
import { summaryOf } from "../../state/draft";
import { showError } from "../../state/errors";
import { persistentForm } from "../../state/form";
import { navigate } from "../../state/navigation";
import { preferences } from "../../state/preferences";
import { createQuery } from "../../state/query";
import { InstallButton } from "../../widgets/agent-setup/InstallButton";
import "./handover.css";

/** The user's edits in the dialog, which survive closing it and a restart. */
export const handoverForm = (session: Session) =>
  persistentForm<{ agent?: string; recap?: string }>(`handover:${session.id}`);

export function HandoverDialog(props: { session: Session; onClose: () => void }) {
  const { session } = props;
  const form = handoverForm(session);
  const work = createWork();
  const [agentField, recapField] = [createUniqueId(), createUniqueId()];

  // A turn may end, and the next message leave the queue, while the dialog is open.
  const preview = createQuery({
    topics: ["changes"],
    params: () => `${session.updatedAt} ${session.activity}`,
    load: () => ask({ type: "previewHandover", session: session.id }),
  });
  const recap = () => form.fields()?.recap ?? preview.value()?.recap ?? "";

  const [listing, { refetch }] = createResource(() => ask({ type: "listAgents" }).catch(showError));
  const others = () => listing()?.agents.filter(({ name }) => name !== session.agent) ?? [];
  const named = (name: string | undefined) => others().find((choice) => choice.name === name);
  const agent = () =>
    named(form.fields()?.agent) ?? named(preferences.lastAgent) ?? others().find((it) => it.installed) ?? others()[0];

  let key: ItemId | undefined;
  async function start() {
    const chosen = agent();
    key ??= preview.value()?.key;
    if (!key || !chosen?.installed) return;
    const id = await ask({ type: "handOver", session: session.id, key, agent: chosen.name, recap: recap() });
    props.onClose();
    form.close();
    navigate({ page: "session", id });
  }

  const fields = (
    <div class="handover stack" on:keydown={(event) => isShortcut(event, "enter") && work.run(start)}>
      <label class="label" for={agentField}>
        Agent
      </label>
      <select id={agentField} onChange={(event) => form.change({ agent: event.currentTarget.value })}>
        <For each={others()}>
          {({ name, installed }) => (
            <option value={name} selected={name === agent()?.name}>
              {installed ? name : `${name} (not installed)`}
            </option>
          )}
        </For>
      </select>
      <Show when={agent()?.installed === false && agent()?.name} keyed>
        {(name) => <InstallButton agent={name} onDone={refetch} />}
      </Show>
      <Alert message={listing()?.settingsProblem} />

      <header>
        <label class="label" for={recapField}>
          Recap
        </label>
        <Show when={form.fields()?.recap !== undefined}>
          <Button look="quiet" onClick={() => form.change({ recap: undefined })}>
            Discard my edits
          </Button>
        </Show>
      </header>
      <TextArea id={recapField} spellcheck={false} value={recap()} onValue={(text) => form.change({ recap: text })} />

      <QueuedMessages messages={preview.value()?.waiting ?? []} />
      <Alert message={work.failure() ?? preview.failure()} />
    </div>
  );

  const stopping = () => (session.activity === "idle" ? "" : ` The turn that ${session.agent} is in is stopped first.`);
  return (
    <Dialog
      title="Continue with another agent"
      text={`A new session starts in the same folder, with this recap as its first message.${stopping()}`}
      detail={fields}
      onDismiss={props.onClose}
    >
      <Button onClick={props.onClose}>Cancel</Button>
      <Button
        look="primary"
        title={shortcutLabel("Enter")}
        aria-disabled={work.busy() || !preview.value() || !agent()?.installed}
        onClick={() => work.run(start)}
      >
        {session.activity === "idle" ? "Continue" : "Stop and continue"}
      </Button>
    </Dialog>
  );
}

function QueuedMessages(props: { messages: Prompt[] }) {
  const heading = createUniqueId();

  return (
    <Show when={props.messages.length > 0}>
      <section aria-labelledby={heading}>
        <h3 id={heading} class="label">
          Waiting messages that move along
        </h3>
        <ol class="rows" ref={makeKeyboardScrollable}>
          <For each={props.messages}>{(message) => <li class="clipped">{summaryOf(message)}</li>}</For>
        </ol>
      </section>
    </Show>
  );
}
