import type { Component } from "solid-js";

/** Something that the user can pick from a menu or the palette. */
export type Command = {
  name: string;
  Icon: Component;
  /** The key that runs it, with Ctrl or Cmd. */
  shortcut?: string;
  /** What the palette shows beside it, if it has no shortcut. */
  note?: string;
  danger?: boolean;
  run: () => unknown;
};

/** How far a key moves through a list. */
export const stepOf = ({ key }: KeyboardEvent) => (key === "ArrowDown" ? 1 : key === "ArrowUp" ? -1 : 0);
