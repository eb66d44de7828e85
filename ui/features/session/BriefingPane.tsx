import { createResource, Index, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import { Button } from "../../kit/Button";
import { counted } from "../../kit/format";
import { report } from "../../state/errors";
import { go } from "../../state/navigation";
import { useOpenSession } from "../../state/open-session";
import { Pane } from "../../widgets/pane/Pane";
import { Page } from "../../widgets/pane/PaneDocument";

const NAME = "What the agent was told";

const timeOf = (at: string) => new Date(at).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });

export function ToldPane(props: { onClose: () => void }) {
  const { session, details } = useOpenSession();
  // Any turn may tell it more.
  const [tellings] = createResource(
    () => `${session.activity} ${session.updatedAt}`,
    () => ask({ type: "told", session: session.id }).catch(report),
  );

  return (
    <Pane name={NAME} title={NAME} closeLabel="Close" onClose={props.onClose}>
      <Page name="Sent text">
        <div class="tellings">
          <p class="hint">Frond sent {session.agent} this besides your messages. It is shown word for word.</p>
          <Show when={details.told?.rulesLeftOut}>
            {(count) => (
              <p class="left-out" role="note">
                <span>
                  {counted(count(), "rule")} did not fit the size budget. Shorten or switch off others to make room.
                </span>
                <Button onClick={() => go({ page: "profile", view: { tab: "rules" } })}>Show in Profile</Button>
              </p>
            )}
          </Show>
          <Index each={tellings() ?? []}>
            {(telling) => (
              <figure class="listing">
                <figcaption>
                  {telling().asSystemPrompt ? "In the system prompt" : "Ahead of a message"} · {timeOf(telling().at)}
                </figcaption>
                <pre>{telling().text}</pre>
              </figure>
            )}
          </Index>
        </div>
      </Page>
    </Pane>
  );
}
