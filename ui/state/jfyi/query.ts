import { createEffect, createSignal, onCleanup } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import { messageOf } from "../../kit/failure";
import { onDocument } from "../../kit/listen";
import { SECOND } from "../../kit/time";

/** JFYI could not be reached, or took too long. */
export class NoResponseError extends Error {}

type Query = { refresh: () => Promise<void>; invalidate: () => void; unreachable: () => string | undefined };

type Options<Value> = {
  /** The field by which a new value is merged into the old one, so that rows keep their forms and focus. */
  key?: string;
  paused?: () => boolean;
  /** Whether the value can change without a write to JFYI's database, and so must be polled. */
  volatile?: (value: Value) => boolean;
};

const RELOAD_AFTER = 3 * SECOND;
const [queries, setQueries] = createSignal<Query[]>([]);

/** Why a query got no response. A page shows this once for all its queries. */
export const connectionError = () =>
  queries()
    .map((query) => query.unreachable())
    .find(Boolean);

/** Reloads every query now, and resolves once they all show the result. */
export const refreshJfyiQueries = () => Promise.all(queries().map((query) => query.refresh()));

/** Says that JFYI's data may have changed. Each query reloads once the page is visible and its own request has ended. */
export function invalidateJfyiQueries() {
  for (const query of queries()) query.invalidate();
}

/** The result of `load`, which is loaded again when it is invalidated, after a failure, and when a signal that it reads changes. */
export function createJfyiQuery<Value>(load: () => Promise<Value>, options: Options<Value> = {}) {
  const [state, setState] = createStore<{ value?: Value; failure?: string; unreachable?: string }>({});
  let [requested, received] = [0, 0];
  let stale = false;
  let disposed = false;
  let timer: ReturnType<typeof setTimeout> | undefined;

  async function refresh() {
    stale = false;
    clearTimeout(timer);
    if (options.paused?.()) return setState({ unreachable: undefined });
    const request = ++requested;
    const next = await load().then(
      (value) => ({ value }),
      (cause) => ({
        value: state.value,
        [cause instanceof NoResponseError ? "unreachable" : "failure"]: messageOf(cause),
      }),
    );
    if (request < received || disposed) return;
    received = request;
    setState(reconcile(next, { key: options.key ?? "id", merge: true }));
    if (state.failure || state.unreachable || (next.value && options.volatile?.(next.value))) {
      clearTimeout(timer);
      timer = setTimeout(invalidate, RELOAD_AFTER);
    }
    refreshIfStale();
  }

  function refreshIfStale() {
    if (stale && requested === received && !document.hidden) void refresh();
  }

  function invalidate() {
    stale = true;
    refreshIfStale();
  }

  const query = { refresh, invalidate, unreachable: () => state.unreachable };
  setQueries((all) => [...all, query]);
  createEffect(() => void refresh());
  onDocument("visibilitychange", refreshIfStale);
  onCleanup(() => {
    disposed = true;
    clearTimeout(timer);
    setQueries((all) => all.filter((other) => other !== query));
  });

  return { value: () => state.value, failure: () => state.failure };
}
