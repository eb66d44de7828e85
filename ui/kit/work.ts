import { createSignal, onCleanup } from "solid-js";
import { messageOf } from "./failure";

/**
 * An error for a component to show. If the component is already unmounted, `fail` rethrows it, so it becomes a toast.
 */
export function createFailure() {
  const [failure, setFailure] = createSignal<string>();
  let disposed = false;
  onCleanup(() => {
    disposed = true;
  });

  function fail(cause: unknown) {
    if (disposed) throw cause;
    setFailure(messageOf(cause));
  }

  return { failure, fail, clear: () => setFailure(undefined) };
}

/** Runs one job at a time, so that a double click acts once, and keeps the last job's failure to show. */
export function createWork() {
  const [busy, setBusy] = createSignal(false);
  const { failure, fail, clear } = createFailure();

  async function run(job: () => Promise<unknown>) {
    if (busy()) return;
    setBusy(true);
    clear();
    try {
      await job();
    } catch (cause) {
      fail(cause);
    } finally {
      setBusy(false);
    }
  }

  return { busy, failure, run };
}
