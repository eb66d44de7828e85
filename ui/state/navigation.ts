import { batch, createSignal, untrack } from "solid-js";
import type { Hit, SessionId, Workspace } from "../bridge/model";
import { isBrowser } from "../bridge/place";
import type { InsightsView, ProfileView } from "./jfyi/views";
import { setPreference } from "./preferences";
import { addressOf, type Route } from "./routes";

const [route, setRoute] = createSignal<Route>();

/** The page that the window shows. Undefined until start-up has chosen one. */
export { route };

const [profileView, setProfileView] = createSignal<ProfileView>({ tab: "notes" });
const [insightsView, setInsightsView] = createSignal<InsightsView>({});

export { insightsView, profileView };

const MAX_HISTORY = 100;
/** The routes that Back returns to, oldest first. */
let visited: Route[] = [];

/** With `replace`, the current route is not added to the history. */
export function navigate(to: Route, replace = false) {
  // Only the dashboard has the rules as a tab of Profile.
  if (to.page === "profile" && to.view?.tab === "rules") to = { page: "rules" };
  const from = untrack(currentHistoryEntry);
  showAddress(to, replace || !from);
  batch(() => {
    if (to.page === "profile" && to.view) setProfileView(to.view);
    if (to.page === "insights") setInsightsView((last) => to.view ?? { ...last, session: undefined });
    setRoute(to);
  });
  if (from && !replace) visited = [...visited, from].slice(-MAX_HISTORY);
  if (to.page === "session") setPreference("lastSession", to.id);
}

/** In a browser. With `again`, even the same address is a new entry, which Back then only leaves. */
export function showAddress(route: Route, replace: boolean, again = false) {
  if (!isBrowser()) return;
  const address = addressOf(route);
  const isSame = !again && address === location.pathname + location.search;
  history[replace || isSame ? "replaceState" : "pushState"](null, "", address);
}

/** Goes to the previous route, skipping deleted sessions and repeats of the current route. */
export function navigateBack(exists: (session: SessionId) => boolean) {
  if (isBrowser()) return history.back();
  const current = JSON.stringify(currentHistoryEntry());
  for (let to = visited.pop(); to; to = visited.pop()) {
    if (JSON.stringify(to) !== current && (!("id" in to) || exists(to.id))) return navigate(to, true);
  }
}

/** The current route without its one-time effects, such as opening a form, which Back must not repeat. */
function currentHistoryEntry(): Route | undefined {
  const current = route();
  if (current?.page === "session" || current?.page === "tries") return { page: current.page, id: current.id };
  if (current?.page === "profile") return { page: "profile", view: profileView() };
  if (current?.page === "insights") return { page: "insights", view: insightsView() };
  return current && { page: current.page };
}

export function openSessionId(): SessionId | undefined {
  const current = route();
  return current?.page === "session" ? current.id : undefined;
}

/** The folder that the user was last in: the open session's, or the one picked for a new session. */
export const [workspace, setWorkspace] = createSignal<Workspace>();

export const showRule = (rule: number) => navigate({ page: "rules", rule });

export function jumpTo({ session, item, position }: Pick<Hit, "session" | "item" | "position">, text?: string) {
  navigate({ page: "session", id: session, reveal: { id: item, position, text } });
}
