import { For, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Rule } from "../../bridge/jfyi";
import type { RuleRecord } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { formatNumber } from "../../kit/format";
import { createQuery } from "../../state/query";
import { canStop, isEnforced } from "../../widgets/guards/guards";
import { exceptionsOf, timingOf } from "./wording";

const COUNTS = [
  { key: "stops", name: "Stops", meaning: "Calls that did not run" },
  { key: "breaches", name: "Breaches", meaning: "Found after the turn" },
  { key: "overrides", name: "Overrides", meaning: "Times that you let it through" },
] as const;

/** For each agent, when a rule's guards catch it, and how often they have. */
export function RuleEnforcement(props: { rule: Rule; record?: RuleRecord }) {
  const agents = createQuery({
    topics: [],
    params: () => null,
    load: () => ask({ type: "enforcement" }),
    key: "agent",
  });
  const guards = () => (props.rule.enabled ? props.rule.guards : []);
  const counted = () => props.record?.agents ?? [];
  const names = () => [...new Set([...counted(), ...(agents.value() ?? [])].map(({ agent }) => agent))];
  const sendsBack = () => props.rule.send_back && guards().some(isEnforced);

  function AgentRow(row: { name: string }) {
    const agent = () => agents.value()?.find(({ agent }) => agent === row.name);
    const counts = () => counted().find(({ agent }) => agent === row.name);
    return (
      <tr>
        <th scope="row">{row.name}</th>
        <td>
          {timingOf(guards(), agent())}
          <Show when={guards().some(canStop) && agent()?.remark}>{(remark) => <p class="hint">{remark()}</p>}</Show>
        </td>
        <For each={COUNTS}>
          {({ key }) => (
            <td class="number" classList={{ none: !counts()?.[key] }}>
              {formatNumber(counts()?.[key] ?? 0)}
            </td>
          )}
        </For>
      </tr>
    );
  }

  return (
    <section class="effect enforcement stack" aria-label="Enforcement of the rule">
      <Alert message={agents.failure()} />
      <Show when={agents.value()}>
        <table>
          <thead>
            <tr>
              <th scope="col">Agent</th>
              <th scope="col">If it breaks the rule in Frond</th>
              <For each={COUNTS}>
                {({ name, meaning }) => (
                  <th scope="col" class="number" title={meaning}>
                    {name}
                  </th>
                )}
              </For>
            </tr>
          </thead>
          <tbody>
            <For each={names()}>{(name) => <AgentRow name={name} />}</For>
          </tbody>
        </table>
        <p class="hint">
          {exceptionsOf(guards()).join(" ")} {sendsBack() && "Breaches are sent back automatically."} The counts include
          terminal sessions that have Frond's hook.
        </p>
      </Show>
    </section>
  );
}
