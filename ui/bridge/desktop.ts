import { invoke } from "@tauri-apps/api/core";
import type { SessionId } from "./model";

// What the operating system does for the window: dialogs, links, the theme and the zoom.

export const pickFolder = () => invoke<string | null>("pick_folder");

/** With `null`, the window follows the system. */
export const setTheme = (theme: "light" | "dark" | null) => invoke<void>("set_theme", { theme });

export const openLink = (url: string) => invoke<void>("open_link", { url });

export const setZoom = (level: number) => invoke<void>("set_zoom", { level });

export const sessionMarkdown = (session: SessionId) => invoke<string>("session_markdown", { session });

/** Asks where to save it, and suggests a name made from `title`. */
export const saveMarkdown = (session: SessionId, title: string) => invoke<void>("save_markdown", { session, title });

/** Asks where to save an export of the profile. Returns the path, or null if the user cancels. */
export const saveProfile = (name: string, text: string) => invoke<string | null>("save_profile", { name, text });
