import { createSignal, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { isFirstClick } from "../../kit/mouse";
import { createWork } from "../../kit/work";
import { poll } from "./poll";
import "./agent-setup.css";

/** Installs a preset, and shows how that goes. */
export function InstallButton(props: {
  agent: string;
  onDone: () => void;
  look?: "primary";
  /** For an agent that is installed: the version to go back or forward to, if it is not the one in use. */
  update?: { pinned: string | undefined };
}) {
  const work = createWork();
  const [progress, setProgress] = createSignal<string | null>(null);
  const running = () => work.busy() || progress() !== null;
  let cancelled = false;

  // An installation continues after its page is left, so check for one that is already running.
  let checked = false;
  poll(400, async () => {
    if (checked && !running()) return;
    checked = true;
    const isOwn = work.busy();
    const line = await ask({ type: "installProgress", agent: props.agent });
    if (isOwn && !work.busy()) return;
    const endedElsewhere = !isOwn && progress() !== null && line === null;
    setProgress(line);
    if (endedElsewhere && !cancelled) props.onDone();
  });

  const install = (latest: boolean) =>
    work.run(async () => {
      cancelled = false;
      try {
        await ask({ type: "installAgent", agent: props.agent, latest });
        props.onDone();
      } catch (cause) {
        if (!cancelled) throw cause;
      } finally {
        setProgress(null);
      }
    });

  function cancel() {
    cancelled = true;
    return ask({ type: "cancelInstall", agent: props.agent });
  }

  return (
    <div class="install">
      <div class="actions">
        <Show when={running()}>
          <span role="status">{progress() ?? `Installing ${props.agent}…`}</span>
        </Show>
        <Show when={!running() && props.update?.pinned}>
          {(pinned) => <Button onClick={() => install(false)}>Use {pinned()}</Button>}
        </Show>
        {/* Install and Cancel are the same element, so that it keeps the focus. */}
        <Button
          look={running() ? undefined : props.look}
          onClick={(event) => isFirstClick(event) && (running() ? cancel() : install(props.update !== undefined))}
        >
          {running() ? "Cancel" : props.update ? "Update to latest" : `Install ${props.agent}`}
        </Button>
      </div>
      <Alert message={work.failure()} />
    </div>
  );
}
