import { ask } from "../../bridge/engine";
import { createQuery } from "../../state/query";

/** The names of the agents that can start without being installed first. */
export function createInstalledAgents() {
  const listing = createQuery({ topics: [], params: () => ({ type: "listAgents" as const }), load: ask });
  const names = () => listing.value()?.agents.flatMap(({ name, installed }) => (installed ? name : [])) ?? [];
  return { names, failure: listing.failure };
}
