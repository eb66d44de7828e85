import { batch, createSignal, untrack } from "solid-js";
import type { Hit, ItemId, OwnPrompt, SessionId, Task, TaskId, TaskText, Workspace } from "../bridge/model";
import type { InsightsView, ProfileView } from "./jfyi/views";
import { prefer } from "./preferences";

export type Place =
  | { page: "new"; task?: Task }
  /** `reveal` scrolls to an item and marks `text` in it. `review` opens the changes of the whole session. */
  | { page: "session"; id: SessionId; reveal?: { id: ItemId; position: number; text?: string }; review?: boolean }
  | { page: "settings" }
  /** Opens on a task, or on the form for a new one. */
  | { page: "tasks"; task?: TaskId; draft?: TaskText }
  | { page: "lineage" }
  | { page: "knowledge" }
  /** Without a view, these two open on the one that they were left at. */
  | { page: "profile"; view?: ProfileView }
  | { page: "insights"; view?: InsightsView };

const [place, setPlace] = createSignal<Place>();

/** What the window shows. There is no place until it has started. */
export { place };

const [profileView, setProfileView] = createSignal<ProfileView>({ tab: "rules" });
const [insightsView, setInsightsView] = createSignal<InsightsView>({});

export { insightsView, profileView };

const MOST_STEPS_BACK = 100;
/** The places that were left, the latest last. */
let visited: Place[] = [];

/** With `replace`, Back skips the place that is left. */
export function go(to: Place, replace = false) {
  const from = untrack(returnPlace);
  batch(() => {
    if (to.page === "profile" && to.view) setProfileView(to.view);
    if (to.page === "insights") setInsightsView((last) => to.view ?? { ...last, session: undefined });
    setPlace(to);
  });
  if (from && !replace) visited = [...visited, from].slice(-MOST_STEPS_BACK);
  if (to.page === "session") prefer("lastSession", to.id);
}

/** Returns to the latest other place. A session that no longer `exists` is passed over. */
export function goBack(exists: (session: SessionId) => boolean) {
  const here = JSON.stringify(returnPlace());
  for (let to = visited.pop(); to; to = visited.pop()) {
    if (JSON.stringify(to) !== here && (to.page !== "session" || exists(to.id))) return go(to, true);
  }
}

/** The current place without what happens only on arrival, such as a form that opens. */
function returnPlace(): Place | undefined {
  const here = place();
  if (here?.page === "session") return { page: "session", id: here.id };
  if (here?.page === "profile") return { page: "profile", view: profileView() };
  if (here?.page === "insights") return { page: "insights", view: insightsView() };
  return here && { page: here.page };
}

export function openSessionId(): SessionId | undefined {
  const here = place();
  return here?.page === "session" ? here.id : undefined;
}

/** The folder that the user was last in: the open session's, or the one picked for a new session. */
export const [workspace, setWorkspace] = createSignal<Workspace>();

export function jumpTo({ session, item, position }: Hit | OwnPrompt, text?: string) {
  go({ page: "session", id: session, reveal: { id: item, position, text } });
}
