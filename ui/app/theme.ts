import { createEffect } from "solid-js";
import { setTheme } from "../bridge/desktop";
import { report } from "../state/errors";
import { preferences, type Theme } from "../state/preferences";

/** Keeps the page, and what the system draws for it, in the chosen theme. */
export function followTheme() {
  createEffect<Theme>((before) => {
    const theme = preferences.theme ?? "system";
    document.documentElement.dataset.theme = theme;
    if (theme !== before) setTheme(theme === "system" ? null : theme).catch(report);
    return theme;
  }, "system");
}
