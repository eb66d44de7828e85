import { createSignal, Match, Show, Switch } from "solid-js";
import { ask } from "../../bridge/engine";
import type { ImportSummary } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { Checkbox } from "../../kit/Checkbox";
import { pluralize } from "../../kit/format";
import { shortcutLabel } from "../../kit/keys";
import { navigate } from "../../state/navigation";
import { setPreference } from "../../state/preferences";
import { createQuery } from "../../state/query";
import { Problems, Progress } from "./ImportStatus";
import { byAgent, createImporting, outcomeOf, totalOf } from "./importing";

const close = () => setPreference("importOffered", true);

/** Offers to import the agents' own sessions, if there are any, and then leads on to the rules in them. */
export function ImportOffer() {
  const importing = createImporting();
  const [follows, setFollows] = createSignal(false);
  const finished = () => (importing.summary()?.cancelled ? undefined : importing.summary());
  return (
    <Show when={importing.progress() ?? finished() ?? totalOf(importing.found()) > 0}>
      <section class="import-offer stack" aria-label="Import">
        <Switch>
          <Match when={importing.progress()}>
            {(progress) => (
              <>
                <h2>Importing your sessions</h2>
                <Progress progress={progress()} />
              </>
            )}
          </Match>
          <Match when={finished()}>{(summary) => <Finished summary={summary()} />}</Match>
          <Match when={true}>
            <div>
              <h2>Found {pluralize(totalOf(importing.found()), "session")} from your terminal</h2>
              <p class="hint">
                {byAgent(importing.found())}
                <Show when={importing.summary()}>{(cancelled) => ` · ${outcomeOf(cancelled())}`}</Show>
              </p>
            </div>
            <p>
              Import your history to search and continue it, and to find the rules that you keep repeating. The agents'
              files are only read, and nothing leaves this computer.
            </p>
            <div class="actions">
              <Checkbox checked={follows()} onValue={setFollows}>
                Keep importing new ones
              </Checkbox>
              <Button look="quiet" title="Settings offers it at any time" onClick={close}>
                Not now
              </Button>
              <Button look="primary" onClick={() => importing.start(follows())}>
                Import
              </Button>
            </div>
          </Match>
        </Switch>
        <Alert message={importing.failure()} />
      </section>
    </Show>
  );
}

function Finished(props: { summary: ImportSummary }) {
  const suggestions = createQuery({ topics: [], params: () => null, load: () => ask({ type: "suggestRules" }) });
  const count = () => suggestions.value()?.length ?? 0;

  function aboutRules() {
    if (!suggestions.value()) return "Looking for rules in what you said…";
    if (count() === 0) return "Nothing that you have said repeats enough to be a rule yet.";
    return `Frond suggests ${pluralize(count(), "rule")} from what you have said so far.`;
  }

  function review() {
    close();
    navigate({ page: "rules" });
  }

  return (
    <>
      <h2 aria-live="polite">{outcomeOf(props.summary)}</h2>
      <p>
        Your history is in the sidebar, and {shortcutLabel("k")} searches it.{" "}
        {suggestions.failure() ? "" : aboutRules()}
      </p>
      <Problems summary={props.summary} />
      <Alert message={suggestions.failure()} />
      <div class="actions">
        <Button look="quiet" onClick={close}>
          Close
        </Button>
        <Show when={count() > 0}>
          <Button look="primary" onClick={review}>
            Review suggested rules
          </Button>
        </Show>
      </div>
    </>
  );
}
