import { type Component, createMemo, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import type { Agent, Summary } from "../../bridge/jfyi";
import { Alert } from "../../kit/Alert";
import { EmptyState } from "../../kit/EmptyState";
import { formatNumber, pluralize } from "../../kit/format";
import { SegmentedControl } from "../../kit/SegmentedControl";
import { createJfyiQuery } from "../../state/jfyi/query";
import { type InsightsView, PERIODS, type ViewProps } from "../../state/jfyi/views";
import { JfyiFrame } from "../../widgets/page/JfyiFrame";
import { PageSection } from "../../widgets/page/PageSection";
import { Agents } from "./Agents";
import { insightsApi } from "./api";
import { FrictionEvents } from "./FrictionEvents";
import { Figure, outOf, percent } from "./figures";
import { Latency } from "./Latency";
import { SessionInsights } from "./SessionInsights";
import { Sessions, type Titles } from "./Sessions";
import { Trend } from "./Trend";
import "./insights.css";

/** `besideAgents` is a section that only the window can fill. */
type Props = ViewProps<InsightsView> & { besideAgents?: Component };

/** Shows how often agents are corrected. JFYI knows only the ids of sessions, so `titles` supplies their names. */
export function InsightsPage(props: Props & { titles?: Titles }) {
  const overview = () => ({ ...props.view, session: undefined });

  return (
    <Show when={props.view.session} keyed fallback={<Overview {...props} titles={props.titles ?? {}} />}>
      {(id) => (
        <SessionInsights
          id={id}
          title={props.titles?.[id]?.title || id}
          onBack={() => props.onView(overview())}
          onDeleted={() => props.view.session === id && props.onView(overview(), true)}
        />
      )}
    </Show>
  );
}

function Overview(props: Props & { titles: Titles }) {
  const days = createMemo(() => props.view.days);
  const overview = createJfyiQuery(() => insightsApi.overview(days()));
  const open = (session: string) => props.onView({ ...props.view, session });
  return (
    <JfyiFrame
      title="Insights"
      view="insights"
      controls={
        <SegmentedControl
          label="Period"
          choices={[...PERIODS, undefined].map((value) => ({
            value,
            name: value ? `${value} days` : "All time",
          }))}
          value={days()}
          onValue={(days) => props.onView({ days, search: props.view.search })}
        />
      }
    >
      <Alert message={overview.failure()} />
      {/* While another period loads, the old figures must not appear under its name. */}
      <Show when={overview.value()?.days === days() && overview.value()}>
        {(all) => (
          <Show when={all().summary.total_interactions > 0} fallback={<NoData days={days()} />}>
            <Totals summary={all().summary} agents={all().agents} days={days()} />
            <Trend recorded={all().trend} days={days()} />
            <Agents agents={all().agents} />
            <Dynamic component={props.besideAgents} />
            <Latency buckets={all().latencies} />
            <PageSection title="Recent corrections">
              <FrictionEvents events={all().events} onSession={open} />
            </PageSection>
            <Sessions titles={props.titles} view={props.view} onView={props.onView} />
          </Show>
        )}
      </Show>
    </JfyiFrame>
  );
}

function NoData(props: { days?: number }) {
  return (
    <EmptyState
      title={props.days ? `No data in the last ${props.days} days` : "No data yet"}
      text="Once agents have answered you, this page shows how often you had to correct each of them, and how soon."
    />
  );
}

function Totals(props: { summary: Summary; agents: Agent[]; days?: number }) {
  const responses = () => props.summary.total_interactions;
  const imported = () => props.agents.reduce((sum, it) => sum + (it.imported ? it.total_interactions : 0), 0);
  const corrections = () => props.summary.total_corrections;
  return (
    <dl class="figures">
      <Figure
        name="Correction rate"
        value={percent(corrections(), responses())}
        basis={`${outOf(corrections(), responses())} corrected${props.days ? ` in ${props.days} days` : ""}`}
      />
      <Figure
        name="Your effort, 0 to 1"
        value={props.summary.avg_friction?.toFixed(2)}
        basis={`over ${pluralize(responses(), "response")}${imported() > 0 ? `, ${formatNumber(imported())} of them imported` : ""}`}
      />
      <Figure name="Rules" value={formatNumber(props.summary.total_rules)} basis="in your profile now" />
    </dl>
  );
}
