import { createEffect, createMemo, createSignal, onCleanup } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import { ask, reconnections, subscribe } from "../../bridge/engine";
import type { AgentReport, SessionId, SnapshotProgress } from "../../bridge/model";
import { dispatch } from "../../state/errors";
import { openSessionId } from "../../state/navigation";

const emptyReport = (): AgentReport => ({ options: [], commands: [], usage: null });

/** Starts the agent before the first message, and tracks the options and commands that it reports. */
export function createPreparedSession(wanted: () => { dir: string; agent: string } | undefined) {
  const target = createMemo(wanted, undefined, {
    equals: (one, other) => one?.dir === other?.dir && one?.agent === other?.agent,
  });
  const [session, setSession] = createSignal<SessionId>();
  const [report, setReport] = createStore(emptyReport());
  const [snapshot, setSnapshot] = createSignal<SnapshotProgress | null>(null);
  let preparing = Promise.resolve();

  createEffect(() => {
    // The engine ends a client's prepared agent with its connection.
    reconnections();
    const asked = target();
    let current = true;
    onCleanup(() => {
      current = false;
    });
    setSession(undefined);
    setReport(emptyReport());
    setSnapshot(null);
    if (!asked) return;
    preparing = preparing
      .then(async () => {
        const id = current && (await ask({ type: "prepareSession", ...asked }));
        if (!id || !current) return;
        setSession(id);
        await ask({ type: "view", session: id, around: null });
      })
      // Sending the first message fails in the same way, and shows the error.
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
    if (!openSessionId()) void dispatch({ type: "view", session: null, around: null });
  });

  return {
    offer: createMemo(() => {
      const id = session();
      return id ? { session: id, report } : undefined;
    }),
    snapshot,
    /** Await this before sending the first message, or a second agent would be left running. */
    ready: () => preparing,
  };
}
