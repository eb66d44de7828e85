import { createSignal, onCleanup } from "solid-js";

/** Listens to the document for as long as the calling component lives. */
export function onDocument<Name extends keyof DocumentEventMap>(
  name: Name,
  listener: (event: DocumentEventMap[Name]) => void,
) {
  document.addEventListener(name, listener);
  onCleanup(() => document.removeEventListener(name, listener));
}

export function createMediaQuery(query: string) {
  const list = matchMedia(query);
  const [matches, setMatches] = createSignal(list.matches);
  const update = () => setMatches(list.matches);
  list.addEventListener("change", update);
  onCleanup(() => list.removeEventListener("change", update));
  return matches;
}

/** Calls `listener` whenever the user comes back from another program. */
export function onWindowFocus(listener: () => unknown) {
  addEventListener("focus", listener);
  onCleanup(() => removeEventListener("focus", listener));
}
