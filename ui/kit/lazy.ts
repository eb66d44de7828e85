import { type Component, lazy } from "solid-js";

/** Like Solid's `lazy`, for a named export. */
export function lazyComponent<Name extends string, Props extends object>(
  name: Name,
  load: () => Promise<Record<Name, Component<Props>>>,
) {
  return lazy(async () => ({ default: (await load())[name] }));
}
