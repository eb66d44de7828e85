import { createResource, Index, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import { Button } from "../../kit/Button";
import { pluralize } from "../../kit/format";
import { formatDateTime } from "../../kit/time";
import { showError } from "../../state/errors";
import { navigate } from "../../state/navigation";
import { useOpenSession } from "../../state/open-session";
import { Pane } from "../../widgets/pane/Pane";
import { PaneDocument } from "../../widgets/pane/PaneDocument";

const NAME = "What the agent was told";
const RULES = /^<jfyi:developer-profile.*\n([\s\S]*?)^<\/jfyi:developer-profile>/m;

export function BriefingPane(props: { onClose: () => void }) {
  const { session, details } = useOpenSession();
  // Any turn can add to the briefing, so it is reloaded after each.
  const [briefings] = createResource(
    () => `${session.activity} ${session.updatedAt}`,
    () => ask({ type: "told", session: session.id }).catch(showError),
  );

  const rules = () =>
    briefings()
      ?.flatMap(({ text }) => RULES.exec(text)?.[1]?.trim() ?? [])
      .at(-1);

  return (
    <Pane name={NAME} title={NAME} closeLabel="Close" onClose={props.onClose}>
      <PaneDocument name="Sent text">
        <div class="pane-listings stack">
          <p class="hint">Frond sent {session.agent} this besides your messages. It is shown word for word.</p>
          <Show when={details.told?.rulesLeftOut}>
            {(count) => (
              <p class="left-out" role="note">
                <span>
                  {pluralize(count(), "rule")} did not fit the size budget. Shorten or switch off others to make room.
                </span>
                <Button onClick={() => navigate({ page: "rules" })}>Show in Rules</Button>
              </p>
            )}
          </Show>
          <Show when={details.told?.rules && rules()}>
            <figure class="listing">
              <figcaption>Your rules, as last sent</figcaption>
              <pre>{rules()}</pre>
            </figure>
          </Show>
          <Index each={briefings() ?? []}>
            {(briefing) => (
              <figure class="listing">
                <figcaption>
                  {briefing().asSystemPrompt ? "In the system prompt" : "Ahead of a message"} ·{" "}
                  {formatDateTime(briefing().at)}
                </figcaption>
                <pre>{briefing().text}</pre>
              </figure>
            )}
          </Index>
        </div>
      </PaneDocument>
    </Pane>
  );
}
