import { createRoot } from "solid-js";
import { comeForward, onNotificationClick, openLink } from "../bridge/desktop";
import { ask, connect, reconnections, subscribe } from "../bridge/engine";
import type { Launch } from "../bridge/model";
import { isBrowser, isHosted } from "../bridge/place";
import { onWindowFocus } from "../kit/listen";
import { recoverMessages } from "../state/draft";
import { showError } from "../state/errors";
import { invalidateJfyiQueries } from "../state/jfyi/query";
import { setTransport } from "../state/jfyi/rest";
import { navigate, route } from "../state/navigation";
import { pickLaunch } from "../state/new-session";
import { loadPreferences, preferences, refreshPreferences } from "../state/preferences";
import { onChanged, onReconnect } from "../state/query";
import { addressOf, routeAt } from "../state/routes";
import { addFirstSessions, forgetSessions, hasSession, updateSessions } from "../state/sessions";
import { followAttention } from "./attention";
import { restoreZoom } from "./zoom";

/** Another client's draft is taken over when its typing pauses. */
const DRAFT_PAUSE_MS = 300;

/** Connects the window to the engine and picks its first page. */
export async function start() {
  addEventListener("unhandledrejection", (event) => showError(event.reason));
  // An event without an error is the harmless "ResizeObserver loop" notice.
  addEventListener("error", (event) => event.error && showError(event.error));
  // A sign-in link that is pasted into the address bar does not load the page anew.
  addEventListener("hashchange", () => location.reload());
  addEventListener("click", openLinkOutside);
  addEventListener("auxclick", openLinkOutside);

  onNotificationClick((id) => {
    comeForward().catch(showError);
    if (hasSession(id)) navigate({ page: "session", id });
  });

  setTransport((method, path, body) => ask({ type: "jfyi", method, path, body: body ?? null }));

  let listedFor = -1;
  const listed = new Promise<void>((resolve) => {
    subscribe((batch) => {
      for (const event of batch) {
        if (event.type === "sessions") {
          if (listedFor < 0) addFirstSessions(event.sessions);
          else updateSessions(event.sessions, listedFor !== reconnections());
          listedFor = reconnections();
        }
        if (event.type === "changed" && event.topic === "profile") invalidateJfyiQueries();
        if (event.type === "sessionsGone") forgetSessions(event.sessions);
        if (event.type === "trouble") showError(event.message);
      }
      resolve();
    });
  });
  const [launch] = await Promise.all([connect(bringForward), loadPreferences().then(restoreZoom).catch(showError)]);
  recoverMessages().catch(showError);
  createRoot(followOtherClients);
  if (launch.dir || launch.agent) return open(launch);

  const last = preferences.lastSession;
  if (last || isBrowser()) await listed;
  if (isBrowser()) followAddress();
  // A second `frond DIR` may already have chosen the page.
  if (!route()) navigate(last && hasSession(last) ? { page: "session", id: last } : { page: "new" });
}

function followOtherClients() {
  const refresh = () => refreshPreferences().catch(showError);
  onWindowFocus(refresh);
  let timer: ReturnType<typeof setTimeout> | undefined;
  onChanged(["drafts"], () => {
    clearTimeout(timer);
    timer = setTimeout(refresh, DRAFT_PAUSE_MS);
  });
  onReconnect(invalidateJfyiQueries);
  if (!isHosted()) followAttention();
}

function followAddress() {
  function follow() {
    const address = new URL(location.href);
    const [dialog, here] = [[...document.querySelectorAll("dialog")].at(-1), route()];
    // Back only closes a dialog, as a phone's own button does.
    if (dialog && here) {
      history.pushState(null, "", addressOf(here));
      return dialog.close();
    }
    const to = address.hash ? undefined : routeAt(address);
    if (to?.page === "new")
      pickLaunch({ dir: address.searchParams.get("dir"), agent: address.searchParams.get("agent") });
    const isGone = to && "id" in to && !hasSession(to.id);
    if (isGone) showError("That session has been deleted, or is on another machine.");
    if (to) navigate(isGone ? { page: "new" } : to, true);
  }
  follow();
  addEventListener("popstate", follow);
}

/** The shell raises a window that hosts its engine. */
function bringForward(launch: Launch) {
  if (!isHosted()) comeForward().catch(showError);
  if (launch.dir || launch.agent) open(launch);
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
