import { onCleanup } from "solid-js";

/** Calls `look` now and then again after each pause, for as long as the component lives and `look` succeeds. */
export function poll(pause: number, look: () => Promise<unknown>) {
  let gone = false;
  onCleanup(() => {
    gone = true;
  });
  async function again() {
    if (gone) return;
    await look();
    setTimeout(again, pause);
  }
  void again();
}
