import { createEffect, createMemo, createSignal, on, onCleanup } from "solid-js";
import { messageOf } from "./failure";

const TYPING_PAUSE_MS = 250;

/** A `stale` outcome is that of an earlier input. It is kept so that the page does not jump at each key. */
type Outcome<Value> = { value?: Value; failure?: string; stale?: boolean };

/** Looks `input` up whenever the user pauses typing. It is compared as JSON, and undefined is not looked up. */
export function createLookup<Input, Value>(input: () => Input | undefined, load: (input: Input) => Promise<Value>) {
  const [outcome, setOutcome] = createSignal<Outcome<Value>>({});
  const json = createMemo(() => JSON.stringify(input()));

  createEffect(
    on(json, () => {
      const asked = input();
      if (asked === undefined) return setOutcome({});
      setOutcome((last) => ({ ...last, stale: true }));
      let outdated = false;
      const pause = setTimeout(async () => {
        const next = await load(asked).then(
          (value) => ({ value }),
          (cause) => ({ failure: messageOf(cause) }),
        );
        if (!outdated) setOutcome(next);
      }, TYPING_PAUSE_MS);
      onCleanup(() => {
        outdated = true;
        clearTimeout(pause);
      });
    }),
  );

  return outcome;
}
