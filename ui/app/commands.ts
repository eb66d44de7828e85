import Bell from "lucide-solid/icons/bell";
import BookOpen from "lucide-solid/icons/book-open";
import ChartNoAxesColumn from "lucide-solid/icons/chart-no-axes-column";
import CircleCheck from "lucide-solid/icons/circle-check";
import Monitor from "lucide-solid/icons/monitor";
import Moon from "lucide-solid/icons/moon";
import Play from "lucide-solid/icons/play";
import Plus from "lucide-solid/icons/plus";
import SlidersHorizontal from "lucide-solid/icons/sliders-horizontal";
import Sun from "lucide-solid/icons/sun";
import User from "lucide-solid/icons/user";
import Workflow from "lucide-solid/icons/workflow";
import { ask } from "../bridge/engine";
import type { Command } from "../kit/commands";
import { sessionCommands } from "../sidebar/commands";
import { go, openSessionId, place } from "./navigation";
import { prefer } from "./preferences";
import { needsUser, newestFirst, openSession } from "./sessions";
import { report } from "./trouble";

export const PAGES = [
  { page: "tasks", name: "Tasks", Icon: CircleCheck },
  { page: "lineage", name: "Lineage", Icon: Workflow },
  { page: "knowledge", name: "Knowledge", Icon: BookOpen },
  { page: "profile", name: "Profile", Icon: User },
  { page: "insights", name: "Insights", Icon: ChartNoAxesColumn },
  { page: "settings", name: "Settings", Icon: SlidersHorizontal },
] as const;

export const THEMES = [
  { value: "light", name: "Light", Icon: Sun },
  { value: "dark", name: "Dark", Icon: Moon },
  { value: "system", name: "System", Icon: Monitor },
] as const;

export function newSession() {
  const there = place()?.page === "new";
  go({ page: "new" });
  if (there) document.querySelector<HTMLElement>("main [aria-label=Message]")?.focus();
}

function goToNextWaiting() {
  const waiting = newestFirst().filter(needsUser);
  const next = waiting[(waiting.findIndex(({ id }) => id === openSessionId()) + 1) % waiting.length];
  if (next) go({ page: "session", id: next.id });
}

const startTour = () => ask({ type: "startTour" }).then((id) => go({ page: "session", id }), report);

/** All that the palette offers at this moment. The window's shortcuts are read from it too. */
export function commands(): Command[] {
  const session = openSession();
  const next = { name: "Next session that needs you", Icon: Bell, shortcut: "j", run: goToNextWaiting };
  return [
    { name: "New session", Icon: Plus, shortcut: "n", run: newSession },
    ...(newestFirst().some(needsUser) ? [next] : []),
    ...(session ? sessionCommands(session).map((command) => ({ ...command, note: "This session" })) : []),
    ...PAGES.map(({ page, name, Icon }) => ({ name: `Go to ${name}`, Icon, run: () => go({ page }) })),
    ...THEMES.map(({ value, name, Icon }) => ({ name: `${name} theme`, Icon, run: () => prefer("theme", value) })),
    { name: "Take the scripted tour", Icon: Play, run: startTour },
  ];
}
