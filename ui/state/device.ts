import { attached, isHosted } from "../bridge/place";

/** What a client keeps for itself, when its engine is in another process. A window keeps it apart for each host. */
export function deviceStore<Value>(name: string) {
  const prefix = () => `${attached()?.remote ?? ""}/${name}/`;
  return {
    all(): [key: string, value: Value][] {
      const own = isHosted() ? [] : Object.entries(localStorage).filter(([key]) => key.startsWith(prefix()));
      return own.map(([key, text]) => [key.slice(prefix().length), JSON.parse(text)]);
    },
    /** `undefined` removes it. */
    set(key: string, value: Value | undefined) {
      if (isHosted()) return;
      try {
        if (value === undefined) localStorage.removeItem(prefix() + key);
        else localStorage.setItem(prefix() + key, JSON.stringify(value));
      } catch (cause) {
        // A long text may not fit. It is still in memory, and on its way to the engine.
        console.warn(cause);
      }
    },
  };
}
