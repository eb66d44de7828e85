import { createEffect, onCleanup } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import { messageOf } from "../kit/failure";
import { onDocument } from "../kit/listen";
import { SECOND } from "../kit/time";

const PERIOD = 3 * SECOND;
const watches = new Set<() => Promise<void>>();

export const refreshWatches = () => Promise.all([...watches].map((refresh) => refresh()));

/**
 * What `load` gives, kept fresh. Other processes write to JFYI's data unannounced, so it is loaded again every few
 * seconds while the page is visible. Answers are patched in by `key`, so rows keep their forms and their focus.
 * While it is `resting`, it keeps what it has. Unless it is `timed`, it waits for the window to come to the front.
 */
export function createWatch<Value>(load: () => Promise<Value>, key = "id", resting = () => false, timed = () => true) {
  const [state, setState] = createStore<{ value?: Value; failure?: string }>({});
  let asked = 0;
  let answered = 0;

  async function refresh() {
    if (resting()) return;
    const turn = ++asked;
    const next = await load().then(
      (value) => ({ value }),
      (cause) => ({ value: state.value, failure: messageOf(cause) }),
    );
    if (turn < answered) return;
    answered = turn;
    setState(reconcile(next, { key, merge: true }));
  }

  const poll = () => !document.hidden && asked === answered && void refresh();
  const timer = setInterval(() => timed() && poll(), PERIOD);
  // As an effect, it also loads again when a signal that `load` reads changes.
  createEffect(() => void refresh());
  onDocument("visibilitychange", poll);
  window.addEventListener("focus", poll);
  watches.add(refresh);
  onCleanup(() => {
    clearInterval(timer);
    window.removeEventListener("focus", poll);
    watches.delete(refresh);
  });

  return { value: () => state.value, failure: () => state.failure };
}
