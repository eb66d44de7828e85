import { type Component, lazy } from "solid-js";

/** A module's component, loaded when it is first shown, so that the window starts without reading it. */
export function lazyComponent<Name extends string, Props extends object>(
  name: Name,
  load: () => Promise<Record<Name, Component<Props>>>,
) {
  return lazy(async () => ({ default: (await load())[name] }));
}
