import { createEffect, createMemo, createSignal, onCleanup } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import { ask, subscribe } from "../../bridge/engine";
import type { AgentReport, SessionId, SnapshotProgress } from "../../bridge/model";
import { tell } from "../../state/errors";
import { openSessionId } from "../../state/navigation";

const nothing = (): AgentReport => ({ options: [], commands: [], usage: null });

/** Starts the wanted agent ahead of the first message, and follows what it offers. */
export function createPrepared(wanted: () => { dir: string; agent: string } | undefined) {
  const target = createMemo(wanted, undefined, {
    equals: (one, other) => one?.dir === other?.dir && one?.agent === other?.agent,
  });
  const [session, setSession] = createSignal<SessionId>();
  const [report, setReport] = createStore(nothing());
  const [snapshot, setSnapshot] = createSignal<SnapshotProgress | null>(null);
  let preparing = Promise.resolve();

  createEffect(() => {
    const asked = target();
    let current = true;
    onCleanup(() => {
      current = false;
    });
    setSession(undefined);
    setReport(nothing());
    setSnapshot(null);
    if (!asked) return;
    preparing = preparing
      .then(async () => {
        const id = current && (await ask({ type: "prepareSession", ...asked }));
        if (!id || !current) return;
        setSession(id);
        await ask({ type: "view", session: id, around: null });
      })
      // The first message meets the same failure, and reports it.
      .catch(() => {});
  });

  const unsubscribe = subscribe((batch) => {
    for (const event of batch) {
      if (event.type !== "details" || event.session !== session()) continue;
      setReport(reconcile(event.details.report));
      setSnapshot(event.details.snapshot);
    }
  });
  onCleanup(() => {
    unsubscribe();
    if (!openSessionId()) void tell({ type: "view", session: null, around: null });
  });

  return {
    offer: createMemo(() => {
      const id = session();
      return id ? { session: id, report } : undefined;
    }),
    snapshot,
    /** A first message that overtook the preparation would leave a second agent running. */
    settled: () => preparing,
  };
}
