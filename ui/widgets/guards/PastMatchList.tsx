import { For, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Guard, PastMatch, PastMatches } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { formatNumber, pluralize } from "../../kit/format";
import { createLookup } from "../../kit/lookup";
import { ago, createClock, MINUTE } from "../../kit/time";
import { rulesApi } from "../../state/jfyi/rules";
import { navigate } from "../../state/navigation";
import { sessions } from "../../state/sessions";
import { canStop, filled } from "./guards";
import "./guards.css";

async function search(asked: { guards: Guard[]; project: string | null }) {
  // The editor already shows the cause of a bad pattern.
  const isSound = await rulesApi.tryGuards(asked.guards).catch(() => false);
  return isSound ? ask({ type: "pastMatches", ...asked }) : undefined;
}

function summaryOf({ count, searched }: PastMatches): string {
  if (searched === 0) return "There are no past calls to try this on.";
  if (count === 0) return "Would have stopped none of the latest calls.";
  if (searched === 1) return "Would have stopped the only call so far.";
  return `Would have stopped ${formatNumber(count)} of the last ${pluralize(searched, "call")}.`;
}

const show = ({ session, item, position }: PastMatch) =>
  navigate({ page: "session", id: session, reveal: { id: item, position } });

/** What the guards would have stopped in past sessions of the project with this key, or of all projects. */
export function PastMatchList(props: { guards: Guard[]; project: string | null }) {
  const now = createClock(MINUTE);
  const found = createLookup(() => {
    const guards = filled(props.guards).filter(canStop);
    return guards.length > 0 ? { guards, project: props.project } : undefined;
  }, search);

  return (
    <>
      <Alert message={found().failure} />
      <Show when={found().value}>
        {(past) => (
          <section class="past-matches stack" aria-label="Past matches" aria-busy={found().stale}>
            <p>{summaryOf(past())}</p>
            <ul>
              <For each={past().examples}>
                {(match) => (
                  <li>
                    <button type="button" class="link clipped" title={match.subject} onClick={() => show(match)}>
                      <code>{match.subject}</code>
                    </button>
                    <span class="clipped">{sessions[match.session]?.title}</span>
                    <span>
                      {match.agent} · {ago(match.at, now())}
                    </span>
                  </li>
                )}
              </For>
            </ul>
          </section>
        )}
      </Show>
    </>
  );
}
