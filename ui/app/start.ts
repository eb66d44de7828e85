import { openLink } from "../bridge/desktop";
import { ask, connect, subscribe } from "../bridge/engine";
import type { Launch } from "../bridge/model";
import { showError } from "../state/errors";
import { invalidateJfyiQueries } from "../state/jfyi/query";
import { setTransport } from "../state/jfyi/rest";
import { navigate, route } from "../state/navigation";
import { pickLaunch } from "../state/new-session";
import { loadPreferences, preferences } from "../state/preferences";
import { forgetSessions, sessions, updateSessions } from "../state/sessions";
import { restoreZoom } from "./zoom";

/** Connects the window to the engine and picks its first page. */
export async function start() {
  addEventListener("unhandledrejection", (event) => showError(event.reason));
  // An event without an error is the harmless "ResizeObserver loop" notice.
  addEventListener("error", (event) => event.error && showError(event.error));
  addEventListener("click", openLinkOutside);
  addEventListener("auxclick", openLinkOutside);

  setTransport((method, path, body) => ask({ type: "jfyi", method, path, body: body ?? null }));

  const listed = new Promise<void>((resolve) => {
    subscribe((batch) => {
      for (const event of batch) {
        if (event.type === "sessions") updateSessions(event.sessions);
        if (event.type === "changed" && event.topic === "profile") invalidateJfyiQueries();
        if (event.type === "sessionsGone") forgetSessions(event.sessions);
        if (event.type === "trouble") showError(event.message);
      }
      resolve();
    });
  });
  const [launch] = await Promise.all([connect(open), loadPreferences().then(restoreZoom).catch(showError)]);
  if (launch.dir || launch.agent) return open(launch);

  const last = preferences.lastSession;
  if (last) await listed;
  // A second `frond DIR` may already have chosen the page.
  if (!route()) navigate(last && sessions[last] ? { page: "session", id: last } : { page: "new" });
}

function open(launch: Launch) {
  pickLaunch(launch);
  navigate({ page: "new" });
}

function openLinkOutside(event: MouseEvent) {
  const link = event.target instanceof Element ? event.target.closest("a[href]") : null;
  if (!(link instanceof HTMLAnchorElement) || event.button === 2) return;
  event.preventDefault();
  openLink(link.href).catch(showError);
}
