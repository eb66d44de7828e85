import { createEffect, createSignal, onCleanup } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import { messageOf } from "../../kit/failure";
import { onDocument } from "../../kit/listen";
import { SECOND } from "../../kit/time";

/** JFYI could not be reached, or took too long. */
export class NoResponseError extends Error {}

type Watch = { refresh: () => Promise<void>; unanswered: () => string | undefined };

const PERIOD = 3 * SECOND;
const watches = new Set<Watch>();
const [connectionError, setSilence] = createSignal<string>();

/** Why a watch got no answer to its last request. A page says this once, for all of them. */
export { connectionError };

const updateSilence = () => setSilence([...watches].map((watch) => watch.unanswered()).find(Boolean));

export const refreshJfyiQueries = () => Promise.all([...watches].map((watch) => watch.refresh()));

/**
 * What `load` gives, kept fresh. Other processes write to JFYI's data unannounced, so it is loaded again every few
 * seconds while the page is visible. Answers are patched in by `key`, so rows keep their forms and their focus.
 * While it is `resting`, it keeps what it has. Unless it is `timed`, it waits for the window to come to the front.
 */
export function createJfyiQuery<Value>(
  load: () => Promise<Value>,
  key = "id",
  resting = () => false,
  timed = () => true,
) {
  const [state, setState] = createStore<{ value?: Value; failure?: string }>({});
  let unanswered: string | undefined;
  let asked = 0;
  let answered = 0;

  async function refresh() {
    if (resting()) {
      unanswered = undefined;
      return;
    }
    const turn = ++asked;
    const { value, cause } = await load().then(
      (value) => ({ value, cause: undefined }),
      (cause: unknown) => ({ value: state.value, cause }),
    );
    if (turn < answered) return;
    answered = turn;
    unanswered = cause instanceof NoResponseError ? cause.message : undefined;
    const failure = cause === undefined || unanswered ? undefined : messageOf(cause);
    setState(reconcile({ value, failure }, { key, merge: true }));
    updateSilence();
  }

  const poll = () => !document.hidden && asked === answered && void refresh();
  const timer = setInterval(() => (timed() || unanswered) && poll(), PERIOD);
  // As an effect, it also loads again when a signal that `load` reads changes.
  createEffect(() => void refresh());
  onDocument("visibilitychange", poll);
  window.addEventListener("focus", poll);
  const watch = { refresh, unanswered: () => unanswered };
  watches.add(watch);
  onCleanup(() => {
    clearInterval(timer);
    window.removeEventListener("focus", poll);
    watches.delete(watch);
  });

  return { value: () => state.value, failure: () => state.failure };
}
