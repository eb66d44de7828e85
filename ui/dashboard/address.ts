// Each view has an address, such as #/profile/notes or #/insights?days=7&session=ID.

import { createSignal } from "solid-js";
import { type InsightsView, PERIODS, type ProfileView, TABS, type Tab } from "../state/jfyi/views";

export type Place = { page: "profile"; view: ProfileView } | { page: "insights"; view: InsightsView };

/** JFYI counts an offset in 32 bits. */
const LAST_PAGE = 1_000_000;

/** A part that means nothing is passed over, so any address leads somewhere. */
function placeAt(hash: string): Place {
  const [, path = "", query] = /^#?\/?([^?]*)\??(.*)$/s.exec(hash) ?? [];
  const [page, part, detail] = path.split("/");
  if (page !== "insights") {
    const tab = part && Object.hasOwn(TABS, part) ? (part as Tab) : "rules";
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

function addressOf({ page, view }: Place): string {
  if (page === "profile") return `#/profile/${view.tab}${view.promoted ? "/promoted" : ""}`;
  const query = new URLSearchParams(
    Object.entries(view).flatMap(([name, value]) => (value ? [[name, `${value}`]] : [])),
  );
  return `#/insights${query.size > 0 ? `?${query}` : ""}`;
}

const [place, setPlace] = createSignal(placeAt(location.hash));

export { place };

export const followAddress = () => setPlace(placeAt(location.hash));

export function go(to: Place, replace = false) {
  const address = addressOf(to);
  if (replace || address === addressOf(place())) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  followAddress();
}
