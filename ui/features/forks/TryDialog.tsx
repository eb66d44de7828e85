import { createSignal, For } from "solid-js";
import { ask } from "../../bridge/engine";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { Checkbox } from "../../kit/Checkbox";
import { Dialog } from "../../kit/Dialog";
import { pluralize } from "../../kit/format";
import { createWork } from "../../kit/work";
import { setTrying, type Trying } from "../../state/dialogs";
import { navigate } from "../../state/navigation";
import { createInstalledAgents } from "./agents";
import "./forks.css";

const MAX_TRIES = 3;

export function TryDialog({ trying }: { trying: Trying }) {
  const { message, worktree } = trying;
  const installed = createInstalledAgents();
  const [picked, setPicked] = createSignal([trying.agent]);
  const agents = () => installed.names().filter((name) => picked().includes(name));
  const work = createWork();
  const close = () => setTrying(undefined);

  async function start() {
    const id = await ask({ type: "tryWith", message, agents: agents(), worktree });
    trying.onStarted?.();
    close();
    navigate({ page: "tries", id });
  }

  const detail = (
    <div class="fork-fields stack">
      <For each={installed.names()}>
        {(name) => (
          <Checkbox
            checked={picked().includes(name)}
            disabled={!picked().includes(name) && agents().length === MAX_TRIES}
            onValue={(on) => setPicked(on ? [...picked(), name] : picked().filter((it) => it !== name))}
          >
            {name}
          </Checkbox>
        )}
      </For>
      <Alert message={work.failure() ?? installed.failure()} />
    </div>
  );

  return (
    <Dialog
      title="Try with up to three agents"
      text={`Each gets the message in a worktree of its own, with the files as they ${message.kind === "sent" ? "were before it" : "are now"}. You compare their work, and keep one.`}
      detail={detail}
      onDismiss={close}
    >
      <Button onClick={close}>Cancel</Button>
      <Button look="primary" aria-disabled={work.busy()} onClick={() => work.run(start)}>
        {work.busy() ? "Making the worktrees…" : `Start ${pluralize(agents().length, "try", "tries")}`}
      </Button>
    </Dialog>
  );
}
