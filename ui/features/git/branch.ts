import { createEffect, createMemo, on } from "solid-js";
import { ask } from "../../bridge/engine";
import type { BranchStatus, Session } from "../../bridge/model";
import { formatNumber } from "../../kit/format";
import { onWindowFocus } from "../../kit/listen";
import { createQuery } from "../../state/query";

/** A query about a session's working tree. It reloads whenever a turn, a step or the user may have changed that. */
export function createTreeQuery<Value>(session: Session, load: () => Promise<Value>) {
  const query = createQuery({ topics: ["git", "changes"], params: () => session.dir, load, key: "path" });
  const isIdle = createMemo(() => session.activity === "idle");
  createEffect(on(isIdle, (idle) => idle && query.refresh(), { defer: true }));
  onWindowFocus(query.refresh);
  return query;
}

export const createBranchStatus = (session: Session) =>
  createTreeQuery(session, () => ask({ type: "branchStatus", session: session.id }));

/** Such as "2 ahead of main · 1 behind · 3 not committed". */
export function describe({ base, ahead, behind, dirty, unfinished, merged }: BranchStatus): string {
  const position =
    base && (ahead > 0 ? `${formatNumber(ahead)} ahead of ${base}` : behind === 0 && `Level with ${base}`);
  const parts = [
    position,
    behind > 0 && !merged && `${formatNumber(behind)} behind${ahead > 0 ? "" : ` ${base}`}`,
    dirty > 0 && `${formatNumber(dirty)} not committed`,
    unfinished && `In a ${unfinished}`,
  ];
  return parts.filter(Boolean).join(" · ");
}
