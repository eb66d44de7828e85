import { connect, openLink, subscribe } from "../bridge/engine";
import { pickAgent, pickDir } from "../new-session/choices";
import { go } from "./navigation";
import { loadPreferences, preferences } from "./preferences";
import { forgetSessions, sessions, updateSessions } from "./sessions";
import { report } from "./trouble";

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
  const [launch] = await Promise.all([connect(), loadPreferences().catch(report)]);
  pickDir(launch.dir);
  pickAgent(launch.agent);

  const last = launch.dir || launch.agent ? undefined : preferences.lastSession;
  if (last) await listed;
  go(last && sessions[last] ? { page: "session", id: last } : { page: "new" });
}

function openLinkOutside(event: MouseEvent) {
  const link = event.target instanceof Element ? event.target.closest("a[href]") : null;
  if (!(link instanceof HTMLAnchorElement) || event.button === 2) return;
  event.preventDefault();
  openLink(link.href).catch(report);
}
