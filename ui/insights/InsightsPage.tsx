import { createSignal, Show } from "solid-js";
import { Alert } from "../kit/Alert";
import { Empty } from "../kit/Empty";
import { counted } from "../kit/words";
import { Frame } from "../profile/Frame";
import { Part } from "../profile/Part";
import type { Rest } from "../profile/rest";
import { createWatch } from "../profile/watch";
import { Agents } from "./Agents";
import { type InsightsApi, insightsApi, type Summary } from "./api";
import { FrictionEvents } from "./FrictionEvents";
import { Figure, outOf, percent, whole } from "./figures";
import { Latency } from "./Latency";
import { SessionInsights } from "./SessionInsights";
import { Sessions } from "./Sessions";
import { Trend } from "./Trend";
import "./insights.css";

/** How often agents are corrected. JFYI knows sessions by id alone, so `sessionTitle` may lend them names. */
export function InsightsPage(props: { rest: Rest; sessionTitle?: (id: string) => string | undefined }) {
  const api = insightsApi(props.rest);
  const [session, setSession] = createSignal<string>();
  const titleOf = (id: string) => props.sessionTitle?.(id) || id;

  return (
    <Show when={session()} keyed fallback={<Overview api={api} titleOf={titleOf} onSession={setSession} />}>
      {(id) => <SessionInsights api={api} id={id} title={titleOf(id)} onBack={() => setSession(undefined)} />}
    </Show>
  );
}

function Overview(props: { api: InsightsApi; titleOf: (id: string) => string; onSession: (id: string) => void }) {
  const overview = createWatch(props.api.overview);
  return (
    <Frame title="Insights">
      <Alert message={overview.failure()} />
      <Show when={overview.value()}>
        {(all) => (
          <Show
            when={all().summary.total_interactions > 0}
            fallback={
              <Empty
                title="No data yet"
                text="Once agents have answered you, this page shows how often you had to correct each of them, and how soon."
              />
            }
          >
            <Totals summary={all().summary} />
            <Trend api={props.api} />
            <Agents agents={all().agents} />
            <Latency buckets={all().latencies} />
            <Part title="Recent friction">
              <FrictionEvents events={all().events} onSession={props.onSession} />
            </Part>
            <Sessions api={props.api} titleOf={props.titleOf} onSession={props.onSession} />
          </Show>
        )}
      </Show>
    </Frame>
  );
}

function Totals(props: { summary: Summary }) {
  const responses = () => props.summary.total_interactions;
  const corrections = () => props.summary.total_corrections;
  return (
    <dl class="figures">
      <Figure
        name="Correction rate"
        value={percent(corrections(), responses())}
        basis={`${outOf(corrections(), responses())} corrected`}
      />
      <Figure
        name="Mean friction, 0 to 1"
        value={props.summary.avg_friction?.toFixed(2)}
        basis={`over ${counted(responses(), "response")}`}
      />
      <Figure name="Rules" value={whole(props.summary.total_rules)} basis="in your profile" />
    </dl>
  );
}
