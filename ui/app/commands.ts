import ArrowLeft from "lucide-solid/icons/arrow-left";
import Bell from "lucide-solid/icons/bell";
import BookOpen from "lucide-solid/icons/book-open";
import ChartNoAxesColumn from "lucide-solid/icons/chart-no-axes-column";
import CircleCheck from "lucide-solid/icons/circle-check";
import Keyboard from "lucide-solid/icons/keyboard";
import Monitor from "lucide-solid/icons/monitor";
import Moon from "lucide-solid/icons/moon";
import Play from "lucide-solid/icons/play";
import Plus from "lucide-solid/icons/plus";
import Scan from "lucide-solid/icons/scan";
import SlidersHorizontal from "lucide-solid/icons/sliders-horizontal";
import Sun from "lucide-solid/icons/sun";
import User from "lucide-solid/icons/user";
import Workflow from "lucide-solid/icons/workflow";
import ZoomIn from "lucide-solid/icons/zoom-in";
import ZoomOut from "lucide-solid/icons/zoom-out";
import { ask } from "../bridge/engine";
import type { Command } from "../kit/commands";
import { sessionCommands } from "../sidebar/commands";
import { go, goBack, openSessionId, place } from "./navigation";
import { prefer } from "./preferences";
import { showShortcuts } from "./Shortcuts";
import { needsUser, newestFirst, openSession, sessions } from "./sessions";
import { report } from "./trouble";
import { zoomBy, zoomTo } from "./zoom";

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

/** These work over a dialog too. */
export const ZOOMS: Command[] = [
  { name: "Zoom in", Icon: ZoomIn, shortcut: "+", run: () => zoomBy(1) },
  { name: "Zoom out", Icon: ZoomOut, shortcut: "-", run: () => zoomBy(-1) },
  { name: "Zoom to actual size", Icon: Scan, shortcut: "0", run: () => zoomTo(1) },
];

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
    { name: "Go back", Icon: ArrowLeft, shortcut: "[", run: () => goBack((id) => id in sessions) },
    ...THEMES.map(({ value, name, Icon }) => ({ name: `${name} theme`, Icon, run: () => prefer("theme", value) })),
    ...ZOOMS,
    { name: "Keyboard shortcuts", Icon: Keyboard, shortcut: "/", run: showShortcuts },
    { name: "Take the scripted tour", Icon: Play, run: startTour },
  ];
}
