import { createMemo, createResource, Index, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import { createClock, SECOND } from "../../kit/time";
import { showError } from "../../state/errors";
import { useOpenSession } from "../../state/open-session";
import { Pane } from "../../widgets/pane/Pane";
import { PaneDocument } from "../../widgets/pane/PaneDocument";

export function DiagnosticsPane(props: { onClose: () => void }) {
  const { session } = useOpenSession();
  // No event announces new output on stderr, so this polls.
  const [diagnostics] = createResource(createClock(SECOND), () =>
    ask({ type: "diagnostics", session: session.id }).catch(showError),
  );

  return (
    <Pane name="Diagnostics" title="Diagnostics" closeLabel="Close" onClose={props.onClose}>
      <PaneDocument name="Agent's diagnostics">
        <Show when={diagnostics.latest}>
          {(found) => (
            <div class="pane-listings stack">
              <p class="hint">
                {session.agent} is {found().running ? "running" : "not running"}. This covers the time since it last
                started.
              </p>
              <ul class="servers" aria-label="MCP servers">
                <Index each={found().servers}>
                  {(server) => (
                    <li>
                      <span>
                        MCP server <code>{server().name}</code>
                      </span>
                      <span class="hint" classList={{ connected: server().connected }}>
                        {server().connected ? "Connected" : "No handshake yet"}
                      </span>
                    </li>
                  )}
                </Index>
              </ul>
              <Lines name="Standard error" lines={found().stderr} />
              <Lines name="Stray output, which was not part of the protocol" lines={found().strayOutput} />
            </div>
          )}
        </Show>
      </PaneDocument>
    </Pane>
  );
}

function Lines(props: { name: string; lines: string[] }) {
  const text = createMemo(() => props.lines.join("\n"));
  return (
    <figure class="listing">
      <figcaption>{props.name}</figcaption>
      <pre classList={{ hint: !text() }}>{text() || "Nothing so far."}</pre>
    </figure>
  );
}
