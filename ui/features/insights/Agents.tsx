import { For, Show } from "solid-js";
import type { Agent } from "../../bridge/jfyi";
import { formatNumber, pluralize } from "../../kit/format";
import { PageSection } from "../../widgets/page/PageSection";
import { Bar, NO_DATA, rate } from "./figures";

/** Imported turns show fewer kinds of correction, so they are never ranked with those that ran in Frond. */
export function Agents(props: { agents: Agent[] }) {
  const observed = () => props.agents.filter((agent) => !agent.imported);
  const imported = () => props.agents.filter((agent) => agent.imported);
  return (
    <>
      <Show when={observed().length > 0}>
        <Observed agents={observed()} />
      </Show>
      <Show when={imported().length > 0}>
        <Imported agents={imported()} />
      </Show>
    </>
  );
}

function Imported(props: { agents: Agent[] }) {
  return (
    <PageSection
      title="Imported sessions"
      hint="The agents' own files record only denials and interruptions, so these rates are kept apart from those of turns in Frond."
    >
      <table class="facts agents">
        <thead>
          <tr>
            <th scope="col">Agent</th>
            <th scope="col" class="wide">
              Denied or interrupted
            </th>
          </tr>
        </thead>
        <tbody>
          <For each={props.agents}>
            {(agent) => (
              <tr>
                <AgentName agent={agent} />
                <Rate agent={agent} name="Denied or interrupted" />
              </tr>
            )}
          </For>
        </tbody>
      </table>
    </PageSection>
  );
}

function AgentName(props: { agent: Agent }) {
  return (
    <th scope="row">
      {props.agent.name}
      <p class="hint">{[props.agent.model, pluralize(props.agent.sessions, "session")].filter(Boolean).join(" · ")}</p>
    </th>
  );
}

function Rate(props: { agent: Agent; name: string }) {
  return (
    <td class="wide" data-name={props.name}>
      {rate(props.agent.total_corrections, props.agent.total_interactions)}
      <Bar share={props.agent.total_corrections / props.agent.total_interactions} />
    </td>
  );
}

function Observed(props: { agents: Agent[] }) {
  return (
    <PageSection
      title="Agents"
      hint="Best first. Effort runs from 0 to 1, and grows with corrections, their edits and how soon they came."
    >
      <table class="facts agents">
        <thead>
          <tr>
            <th scope="col">Agent</th>
            <th scope="col" class="wide">
              Corrected
            </th>
            <th scope="col">Right first time</th>
            <th scope="col">Your effort</th>
            <th scope="col">Time to correct</th>
          </tr>
        </thead>
        <tbody>
          <For each={props.agents.filter((agent) => agent.total_interactions > 0)}>
            {(agent) => (
              <tr>
                <AgentName agent={agent} />
                <Rate agent={agent} name="Corrected" />
                <td data-name="Right first time">{agent.alignment_score.toFixed(1)}%</td>
                <td data-name="Your effort">{agent.avg_friction_score?.toFixed(2) ?? NO_DATA}</td>
                <td data-name="Time to correct">
                  <Show when={agent.avg_correction_latency_s !== null} fallback={<span class="empty">{NO_DATA}</span>}>
                    {formatNumber(Math.round(agent.avg_correction_latency_s ?? 0))} s
                    <p class="hint">{formatNumber(agent.timed_corrections)} timed</p>
                  </Show>
                </td>
              </tr>
            )}
          </For>
        </tbody>
      </table>
    </PageSection>
  );
}
