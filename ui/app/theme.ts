import { createEffect } from "solid-js";
import { setTheme } from "../bridge/desktop";
import { showError } from "../state/errors";
import { preferences, type Theme } from "../state/preferences";

/** Applies the chosen theme to the page and to the window's native parts. */
export function followTheme() {
  createEffect<Theme>((before) => {
    const theme = preferences.theme ?? "system";
    document.documentElement.dataset.theme = theme;
    if (theme !== before) setTheme(theme === "system" ? null : theme).catch(showError);
    return theme;
  }, "system");
}
