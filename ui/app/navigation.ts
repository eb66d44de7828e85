import { createSignal } from "solid-js";
import type { ItemId, SessionId, Task, TaskId, TaskText, Workspace } from "../bridge/model";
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
  | { page: "profile" }
  | { page: "insights" };

const [place, setPlace] = createSignal<Place>();

/** What the window shows. There is no place until it has started. */
export { place };

export function go(to: Place) {
  setPlace(to);
  if (to.page === "session") prefer("lastSession", to.id);
}

export function openSessionId(): SessionId | undefined {
  const here = place();
  return here?.page === "session" ? here.id : undefined;
}

/** The folder that the user was last in: the open session's, or the one picked for a new session. */
export const [workspace, setWorkspace] = createSignal<Workspace>();
