import { onCleanup } from "solid-js";

/** Calls `check` now and after each interval, until the component is unmounted or `check` fails. */
export function poll(intervalMs: number, check: () => Promise<unknown>) {
  let disposed = false;
  onCleanup(() => {
    disposed = true;
  });
  async function run() {
    if (disposed) return;
    await check();
    setTimeout(run, intervalMs);
  }
  void run();
}
