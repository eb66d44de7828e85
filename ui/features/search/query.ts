import { createQuery } from "../../state/query";

/** The engine's results for a query. They are empty until the reply to the current query has arrived. */
export function createSearchQuery<Row>(query: () => string, load: (query: string) => Promise<Row[]>) {
  const live = createQuery({
    topics: [],
    params: query,
    load: async (asked) => ({ asked, rows: await load(asked) }),
    key: "item",
  });
  const current = () => (live.value()?.asked === query() ? live.value() : undefined);
  return {
    rows: () => current()?.rows ?? [],
    loaded: () => current() !== undefined,
    failure: live.failure,
    refresh: live.refresh,
  };
}
