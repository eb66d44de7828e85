import type { Component } from "solid-js";

/** Something that the user can pick from a menu or the palette. */
export type Command = {
  name: string;
  Icon: Component;
  /** The key that runs it, with Ctrl or Cmd. */
  shortcut?: string;
  /** Shown beside the name in the palette, if there is no shortcut. */
  note?: string;
  danger?: boolean;
  run: () => unknown;
};

/** 1 for the down arrow, -1 for the up arrow, and 0 for any other key. */
export const arrowStep = ({ key }: KeyboardEvent) => (key === "ArrowDown" ? 1 : key === "ArrowUp" ? -1 : 0);
