import { createMemo } from "solid-js";
import { createQuery } from "../../state/query";

/** The engine's results for a query. They are empty until the reply to the current query has arrived. */
export function createSearchQuery<Query, Row>(query: () => Query, load: (query: Query) => Promise<Row[]>) {
  const spelled = createMemo(() => JSON.stringify(query()));
  const live = createQuery({
    topics: [],
    params: spelled,
    load: async (asked) => ({ asked, rows: await load(query()) }),
    key: "item",
  });
  const current = () => (live.value()?.asked === spelled() ? live.value() : undefined);
  return {
    rows: () => current()?.rows ?? [],
    loaded: () => current() !== undefined,
    failure: live.failure,
    refresh: live.refresh,
  };
}
