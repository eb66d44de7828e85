import { createLive } from "../../state/query";

/** The engine's list for what is typed. It is empty while the answer at hand is to an earlier query. */
export function createAnswer<Row>(query: () => string, load: (query: string) => Promise<Row[]>) {
  const live = createLive({
    topics: [],
    question: query,
    load: async (asked) => ({ asked, rows: await load(asked) }),
    key: "item",
  });
  const current = () => (live.value()?.asked === query() ? live.value() : undefined);
  return {
    rows: () => current()?.rows ?? [],
    settled: () => current() !== undefined,
    failure: live.failure,
    refresh: live.refresh,
  };
}
