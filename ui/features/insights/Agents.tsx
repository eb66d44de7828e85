import { For, Show } from "solid-js";
import type { Agent } from "../../bridge/jfyi";
import { formatNumber, pluralize } from "../../kit/format";
import { PageSection } from "../../widgets/page/PageSection";
import { Bar, NO_DATA, rate } from "./figures";

export function Agents(props: { agents: Agent[] }) {
  return (
    <PageSection title="Agents" hint="Best first. Alignment is 100 minus the correction rate.">
      <table class="facts agents">
        <thead>
          <tr>
            <th scope="col">Agent</th>
            <th scope="col" class="wide">
              Corrected
            </th>
            <th scope="col">Alignment</th>
            <th scope="col">Friction</th>
            <th scope="col">Mean latency</th>
          </tr>
        </thead>
        <tbody>
          <For each={props.agents.filter((agent) => agent.total_interactions > 0)}>
            {(agent) => (
              <tr>
                <th scope="row">
                  {agent.name}
                  <p class="hint">{[agent.model, pluralize(agent.sessions, "session")].filter(Boolean).join(" · ")}</p>
                </th>
                <td class="wide" data-name="Corrected">
                  {rate(agent.total_corrections, agent.total_interactions)}
                  <Bar share={agent.total_corrections / agent.total_interactions} />
                </td>
                <td data-name="Alignment">{agent.alignment_score.toFixed(1)}</td>
                <td data-name="Friction">{agent.avg_friction_score?.toFixed(2) ?? NO_DATA}</td>
                <td data-name="Mean latency">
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
