// Each view has an address, such as #/profile/notes or #/insights?days=7&session=ID.

import { createSignal } from "solid-js";
import { queryString } from "../state/jfyi/rest";
import { type InsightsView, PERIODS, PROFILE_TABS, type ProfileView, type Tab } from "../state/jfyi/views";

export type Route = { page: "profile"; view: ProfileView } | { page: "insights"; view: InsightsView };

/** JFYI counts an offset in 32 bits. */
const LAST_PAGE = 1_000_000;

/** Invalid parts are ignored, so every URL leads to a page. */
function parseRoute(hash: string): Route {
  const [, path = "", query] = /^#?\/?([^?]*)\??(.*)$/s.exec(hash) ?? [];
  const [page, part, detail] = path.split("/");
  if (page !== "insights") {
    const tab = part && Object.hasOwn(PROFILE_TABS, part) ? (part as Tab) : "rules";
    return { page: "profile", view: { tab, promoted: detail === "promoted" } };
  }
  const given = new URLSearchParams(query);
  const number = Math.trunc(Number(given.get("page")));
  const view = {
    days: PERIODS.find((days) => days === Number(given.get("days"))),
    search: given.get("search") ?? undefined,
    page: number > 1 && number <= LAST_PAGE ? number : undefined,
    session: given.get("session") ?? undefined,
  };
  return { page, view };
}

function hashOf({ page, view }: Route): string {
  if (page === "profile") return `#/profile/${view.tab}${view.promoted ? "/promoted" : ""}`;
  return `#/insights${queryString(view)}`;
}

const [route, setRoute] = createSignal(parseRoute(location.hash));

export { route };

export const syncRouteFromUrl = () => setRoute(parseRoute(location.hash));

export function navigate(to: Route, replace = false) {
  const address = hashOf(to);
  if (replace || address === hashOf(route())) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  syncRouteFromUrl();
}
