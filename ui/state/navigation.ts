import { batch, createSignal, untrack } from "solid-js";
import type { Hit, ItemId, SessionId, Task, TaskId, TaskText, Workspace } from "../bridge/model";
import type { InsightsView, ProfileView } from "./jfyi/views";
import { setPreference } from "./preferences";

export type Route =
  | { page: "new"; task?: Task }
  /** `reveal` scrolls to an item and marks `text` in it. `pane` opens beside the chat. */
  | {
      page: "session";
      id: SessionId;
      reveal?: { id: ItemId; position: number; text?: string };
      pane?: "changes" | "commit" | "terminal";
    }
  /** Compares the tries that the session is one of. */
  | { page: "tries"; id: SessionId }
  | { page: "settings" }
  /** Opens on a task, or on the form for a new one. */
  | { page: "tasks"; task?: TaskId; draft?: TaskText }
  | { page: "lineage" }
  | { page: "knowledge" }
  /** Opens on a rule's details. */
  | { page: "rules"; rule?: number }
  /** Without a `view`, Profile and Insights reopen where the user left them. */
  | { page: "profile"; view?: ProfileView }
  | { page: "insights"; view?: InsightsView };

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
  batch(() => {
    if (to.page === "profile" && to.view) setProfileView(to.view);
    if (to.page === "insights") setInsightsView((last) => to.view ?? { ...last, session: undefined });
    setRoute(to);
  });
  if (from && !replace) visited = [...visited, from].slice(-MAX_HISTORY);
  if (to.page === "session") setPreference("lastSession", to.id);
}

/** Goes to the previous route, skipping deleted sessions and repeats of the current route. */
export function navigateBack(exists: (session: SessionId) => boolean) {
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
