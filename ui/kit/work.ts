import { createSignal } from "solid-js";
import { messageOf } from "./failure";

/** Runs one job at a time, so that a double click acts once, and keeps the last job's failure to show. */
export function createWork() {
  const [busy, setBusy] = createSignal(false);
  const [failure, setFailure] = createSignal<string>();

  async function run(job: () => Promise<unknown>) {
    if (busy()) return;
    setBusy(true);
    setFailure(undefined);
    try {
      await job();
    } catch (cause) {
      setFailure(messageOf(cause));
    } finally {
      setBusy(false);
    }
  }

  return { busy, failure, run };
}
