import { createEffect, createMemo, on, onCleanup } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import { subscribe } from "../bridge/engine";
import type { Topic } from "../bridge/model";
import { messageOf } from "../kit/failure";

/**
 * The answer to `question`, asked again when that changes or the engine reports one of `topics`.
 * The last answer stays meanwhile, and is then patched by `key`, so rows keep their state and their focus.
 */
export function createLive<Question, Value>(options: {
  topics: Topic[];
  question: () => Question;
  load: (question: Question) => Promise<Value>;
  key?: string;
}) {
  const [state, setState] = createStore<{ value?: Value; failure?: string }>({});
  const question = createMemo(options.question);
  let loading = false;
  let outdated = false;
  let gone = false;

  /** One request at a time, so that answers cannot overtake each other and a burst of changes costs two. */
  async function refresh() {
    outdated = true;
    if (loading) return;
    loading = true;
    while (outdated && !gone) {
      outdated = false;
      const asked = question();
      const next = await options.load(asked).then(
        (value) => ({ value }),
        (cause) => ({ value: state.value, failure: messageOf(cause) }),
      );
      if (asked === question()) setState(reconcile(next, { key: options.key ?? "id", merge: true }));
    }
    loading = false;
  }

  createEffect(on(question, refresh));
  const unsubscribe = subscribe((batch) => {
    if (batch.some((event) => event.type === "changed" && options.topics.includes(event.topic))) void refresh();
  });
  onCleanup(() => {
    gone = true;
    unsubscribe();
  });

  return { value: () => state.value, failure: () => state.failure, refresh };
}
