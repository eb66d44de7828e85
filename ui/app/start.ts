import { openLink } from "../bridge/desktop";
import { connect, subscribe } from "../bridge/engine";
import type { Launch } from "../bridge/model";
import { report } from "../state/errors";
import { go, place } from "../state/navigation";
import { pickLaunch } from "../state/new-session";
import { loadPreferences, preferences } from "../state/preferences";
import { forgetSessions, sessions, updateSessions } from "../state/sessions";
import { restoreZoom } from "./zoom";

/** Connects the window to the engine and picks its first page. */
export async function start() {
  addEventListener("unhandledrejection", (event) => report(event.reason));
  // An event without an error is only the browser's note that it put a resize off to the next frame.
  addEventListener("error", (event) => event.error && report(event.error));
  addEventListener("click", openLinkOutside);
  addEventListener("auxclick", openLinkOutside);

  const listed = new Promise<void>((resolve) => {
    subscribe((batch) => {
      for (const event of batch) {
        if (event.type === "sessions") updateSessions(event.sessions);
        if (event.type === "sessionsGone") forgetSessions(event.sessions);
        if (event.type === "trouble") report(event.message);
      }
      resolve();
    });
  });
  const [launch] = await Promise.all([connect(open), loadPreferences().then(restoreZoom).catch(report)]);
  if (launch.dir || launch.agent) return open(launch);

  const last = preferences.lastSession;
  if (last) await listed;
  // A later `frond DIR` may have come first.
  if (!place()) go(last && sessions[last] ? { page: "session", id: last } : { page: "new" });
}

function open(launch: Launch) {
  pickLaunch(launch);
  go({ page: "new" });
}

function openLinkOutside(event: MouseEvent) {
  const link = event.target instanceof Element ? event.target.closest("a[href]") : null;
  if (!(link instanceof HTMLAnchorElement) || event.button === 2) return;
  event.preventDefault();
  openLink(link.href).catch(report);
}
