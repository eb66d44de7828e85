import { createSignal, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { RegistryAgent } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { Rows } from "../../kit/Rows";
import { TextField } from "../../kit/TextField";
import { createWork } from "../../kit/work";
import { dispatch } from "../../state/errors";
import { PageSection } from "../../widgets/page/PageSection";

/** The agents of the ACP registry. Nothing is fetched until the user asks. */
export function Registry(props: { onChanged: () => Promise<unknown> }) {
  const work = createWork();
  const [listed, setListed] = createSignal<RegistryAgent[]>();
  const [search, setSearch] = createSignal("");
  const [chosen, setChosen] = createSignal<RegistryAgent>();
  const list = () => work.run(() => ask({ type: "listRegistry" }).then(setListed));
  const found = () =>
    listed()?.filter((it) => `${it.name} ${it.description}`.toLowerCase().includes(search().trim().toLowerCase()));

  async function installed() {
    setListed(undefined);
    await props.onChanged();
  }

  return (
    <PageSection
      title="More agents"
      hint="From the ACP registry, which Frond reads only when you ask."
      control={
        <Button aria-disabled={work.busy()} onClick={() => (listed() ? setListed(undefined) : list())}>
          {listed() ? "Hide the list" : work.busy() ? "Reading…" : "List the registry"}
        </Button>
      }
    >
      <Alert message={work.failure()} />
      <Show when={listed()}>
        <TextField aria-label="Search the registry" placeholder="Search" focused value={search()} onValue={setSearch} />
        <Show when={found()?.length === 0}>
          <p class="empty">No agent matches.</p>
        </Show>
        <Rows each={found() ?? []}>
          {(agent) => (
            <article class="setting" aria-label={agent.name}>
              <div class="setting-text">
                <h3 class="clipped">
                  {agent.name} {agent.version}
                </h3>
                <p>{agent.description}</p>
              </div>
              <Show
                when={agent.installation && agent.installed !== agent.version}
                fallback={<span class="hint">{agent.installed ? "Installed" : "Not for this system"}</span>}
              >
                <Button onClick={() => setChosen(agent)}>{agent.installed ? "Update…" : "Install…"}</Button>
              </Show>
            </article>
          )}
        </Rows>
      </Show>
      <Show when={chosen()} keyed>
        {(agent) => <InstallDialog agent={agent} onInstalled={installed} onClose={() => setChosen(undefined)} />}
      </Show>
    </PageSection>
  );
}

function InstallDialog(props: { agent: RegistryAgent; onInstalled: () => Promise<void>; onClose: () => void }) {
  const { id, name, version, installation } = props.agent;
  const work = createWork();
  const install = () =>
    work.run(() => ask({ type: "installFromRegistry", id, version }).then(props.onInstalled).then(props.onClose));

  function cancel() {
    if (work.busy()) void dispatch({ type: "cancelInstall", agent: id });
    props.onClose();
  }

  return (
    <Dialog
      title={`Install ${name} ${version}?`}
      text={`${installation} It is someone else's program, and runs with your rights.`}
      detail={<Alert message={work.failure()} />}
      onDismiss={cancel}
    >
      <Button onClick={cancel}>Cancel</Button>
      <Button look="primary" aria-disabled={work.busy()} onClick={install}>
        {work.busy() ? "Installing…" : "Install"}
      </Button>
    </Dialog>
  );
}
