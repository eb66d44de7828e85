import type { ItemId, SessionId, Task, TaskId, TaskText } from "../bridge/model";
import { type InsightsView, PERIODS, PROFILE_TABS, type ProfileView, type Tab } from "./jfyi/views";

const PANES = ["changes", "commit", "terminal"] as const;

export type Route =
  | { page: "new"; task?: Task }
  /** `reveal` scrolls to an item and marks `text` in it. `pane` opens beside the chat. With `exactly`, any other closes. */
  | {
      page: "session";
      id: SessionId;
      reveal?: { id: ItemId; position: number; text?: string };
      pane?: (typeof PANES)[number];
      exactly?: boolean;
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

export const paneNamed = (name: string | undefined) => PANES.find((pane) => pane === name);

/** What a browser shows in its address bar. */
export function addressOf(route: Route): string {
  const join = (parts: (string | number | undefined)[], values: object = {}) => {
    const query = new URLSearchParams(Object.entries(values).filter(([, value]) => value));
    return `/${parts.filter(Boolean).join("/")}${query.size > 0 ? `?${query}` : ""}`;
  };
  switch (route.page) {
    case "session":
      return join(["sessions", route.id, route.pane]);
    case "tries":
      return join(["tries", route.id]);
    case "tasks":
      return join(["tasks", route.task]);
    case "rules":
      return join(["rules", route.rule]);
    case "profile":
      return join(["profile", route.view?.tab], { promoted: route.view?.promoted });
    case "insights":
      return join(["insights"], route.view);
    default:
      return join([route.page]);
  }
}

export function routeAt({ pathname, searchParams }: URL): Route | undefined {
  const [, page, id, pane] = pathname.split("/");
  const value = (name: string) => searchParams.get(name) ?? undefined;
  switch (page) {
    case "sessions":
      return id ? { page: "session", id, pane: paneNamed(pane), exactly: true } : undefined;
    case "tries":
      return id ? { page, id } : undefined;
    case "tasks":
      return { page, task: id || undefined };
    case "rules":
      return { page, rule: Number(id) || undefined };
    case "profile":
      return {
        page,
        view: {
          tab: id && Object.hasOwn(PROFILE_TABS, id) ? (id as Tab) : "notes",
          promoted: searchParams.has("promoted"),
        },
      };
    case "insights": {
      const days = PERIODS.find((period) => `${period}` === value("days"));
      return {
        page,
        view: { days, search: value("search"), page: Number(value("page")) || undefined, session: value("session") },
      };
    }
    case "new":
    case "lineage":
    case "knowledge":
    case "settings":
      return { page };
    default:
      return undefined;
  }
}
