import { createEffect, createMemo, on, onCleanup } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import { reconnections, subscribe } from "../bridge/engine";
import type { Topic } from "../bridge/model";
import { messageOf } from "../kit/failure";

/**
 * Loads a value, and reloads it when `params` changes or the engine reports one of `topics`. The old value stays
 * visible meanwhile. The new one is merged by `key`, so rows keep their state and focus.
 */
export function createQuery<Params, Value>(options: {
  topics: Topic[];
  params: () => Params;
  load: (params: Params) => Promise<Value>;
  key?: string;
}) {
  const [state, setState] = createStore<{ value?: Value; failure?: string }>({});
  const params = createMemo(options.params);
  let loading = false;
  let outdated = false;
  let disposed = false;

  /** Only one request runs at a time, so replies arrive in order and a burst of changes causes at most two. */
  async function refresh() {
    outdated = true;
    if (loading) return;
    loading = true;
    while (outdated && !disposed) {
      outdated = false;
      const requested = params();
      const next = await options.load(requested).then(
        (value) => ({ value }),
        (cause) => ({ value: state.value, failure: messageOf(cause) }),
      );
      if (requested === params()) setState(reconcile(next, { key: options.key ?? "id", merge: true }));
    }
    loading = false;
  }

  createEffect(on(params, refresh));
  onChanged(options.topics, refresh);
  onCleanup(() => {
    disposed = true;
  });

  return { value: () => state.value, failure: () => state.failure, refresh };
}

/** Calls `listener` when the engine reports a change to one of `topics`, for as long as the calling component lives. */
export function onChanged(topics: Topic[], listener: () => void) {
  if (topics.length > 0) onReconnect(listener);
  onCleanup(
    subscribe((batch) => {
      if (batch.some((event) => event.type === "changed" && topics.includes(event.topic))) listener();
    }),
  );
}

export const onReconnect = (listener: () => void) => createEffect(on(reconnections, () => listener(), { defer: true }));
