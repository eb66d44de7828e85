import { invoke } from "@tauri-apps/api/core";
import { download } from "./download";
import type { RestReply, SessionId } from "./model";
import { isBrowser } from "./place";

// What the operating system or the browser does for the views: dialogs, links, notifications, the theme and the zoom.

export const pickOwnFolder = () => invoke<string | null>("pick_folder");

/** With `null`, the window follows the system. */
export async function setTheme(theme: "light" | "dark" | null) {
  if (!isBrowser()) await invoke("set_theme", { theme });
}

export async function openLink(url: string) {
  if (!isBrowser()) return invoke<void>("open_link", { url });
  if (!/^(https?|mailto):/i.test(url)) throw new Error(`Frond opens only web and mail links, not ${url}.`);
  open(url, "_blank", "noopener,noreferrer");
}

export const setZoom = (level: number) => invoke<void>("set_zoom", { level });

export const comeForward = () => invoke<void>("come_forward");

/** Says where it is saved, or gives null if the user cancels. */
export async function saveFile(title: string, name: string, text: string): Promise<string | null> {
  return isBrowser() ? download(name, text) : invoke("save_file", { title, name, text });
}

/** The export of the profile on the window's own machine. */
export const ownProfile = async () => (await invoke<{ value: RestReply }>("own_rules")).value;

/** Phones show a notification only through a service worker, which also opens `address` on a click. */
export async function notify(session: SessionId, title: string, text: string, address: string) {
  if (!isBrowser()) return invoke<void>("notify", { session, title, text });
  if (globalThis.Notification?.permission !== "granted") return;
  await navigator.serviceWorker.register("/worker.js");
  const worker = await navigator.serviceWorker.ready;
  await worker.showNotification(title, { body: text, tag: address, icon: "/icon.png", data: address });
}

/** The shell tells of a click on one of the window's notifications. */
export const onNotificationClick = (open: (session: SessionId) => void) =>
  addEventListener("opensession", (event) => open((event as CustomEvent<SessionId>).detail));
