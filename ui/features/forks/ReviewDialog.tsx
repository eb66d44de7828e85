import { createSignal, For } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Session } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { createWork } from "../../kit/work";
import { setSessionDialog } from "../../state/dialogs";
import { navigate } from "../../state/navigation";
import { createInstalledAgents } from "./agents";
import "./forks.css";

export function ReviewDialog({ session }: { session: Session }) {
  const installed = createInstalledAgents();
  const [picked, setPicked] = createSignal<string>();
  const agent = () => picked() ?? installed.names().find((name) => name !== session.agent) ?? session.agent;
  const work = createWork();
  const close = () => setSessionDialog(undefined);

  async function start() {
    const id = await ask({ type: "reviewWith", session: session.id, agent: agent() });
    close();
    navigate({ page: "session", id });
  }

  const detail = (
    <div class="fork-fields stack">
      <select aria-label="Reviewer" onChange={(event) => setPicked(event.currentTarget.value)}>
        <For each={installed.names()}>{(name) => <option selected={name === agent()}>{name}</option>}</For>
      </select>
      <Alert message={work.failure() ?? installed.failure()} />
    </div>
  );

  return (
    <Dialog
      title="Review with another agent"
      text="It gets this session's diff and what you asked for, in a session of its own in the same folder. It is asked not to edit, but is not prevented. You can send its findings back as comments."
      detail={detail}
      onDismiss={close}
    >
      <Button onClick={close}>Cancel</Button>
      <Button look="primary" aria-disabled={work.busy()} onClick={() => work.run(start)}>
        Start the review
      </Button>
    </Dialog>
  );
}
