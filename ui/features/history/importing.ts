import { ask } from "../../bridge/engine";
import type { ImportSummary } from "../../bridge/model";
import { formatNumber, pluralize } from "../../kit/format";
import { createWork } from "../../kit/work";
import { createQuery } from "../../state/query";

type Counts = ImportSummary["agents"];

export const totalOf = (counts: Counts | undefined) =>
  Object.values(counts ?? {}).reduce<number>((sum, count) => sum + (count ?? 0), 0);

/** Such as "Claude 200 · Codex 73". */
export const byAgent = (counts: Counts | undefined) =>
  Object.entries(counts ?? {})
    .map(([agent, count]) => `${formatNumber(count ?? 0)} from ${agent}`)
    .join(" · ");

export function outcomeOf({ imported, updated, cancelled }: ImportSummary): string {
  if (cancelled) return `Cancelled after ${pluralize(imported, "session")}`;
  if (imported > 0) return `Imported ${pluralize(imported, "session")}`;
  return updated > 0 ? `Brought ${pluralize(updated, "session")} up to date` : "Nothing new to import";
}

export type Importing = ReturnType<typeof createImporting>;

/** What there is to import, and how the import is going. It goes on when its page is left. */
export function createImporting() {
  const state = createQuery({ topics: ["import"], params: () => null, load: () => ask({ type: "importState" }) });
  const progress = () => state.value()?.progress ?? undefined;
  const found = createQuery({
    topics: [],
    params: () => progress() !== undefined,
    load: async (isRunning) => (isRunning ? undefined : ask({ type: "findHistory" })),
  });
  const work = createWork();
  const switching = createWork();
  const follow = (on: boolean) => switching.run(() => ask({ type: "followHistory", on }));

  async function start(thenFollow: boolean) {
    const { cancelled } = await ask({ type: "importHistory" });
    if (thenFollow && !cancelled) await follow(true);
  }

  return {
    found: found.value,
    progress,
    summary: () => state.value()?.summary ?? undefined,
    following: () => state.value()?.following ?? false,
    failure: () => work.failure() ?? switching.failure() ?? state.failure() ?? found.failure(),
    start: (thenFollow = false) => work.run(() => start(thenFollow)),
    follow,
  };
}
