import ArrowLeft from "lucide-solid/icons/arrow-left";
import Bell from "lucide-solid/icons/bell";
import Keyboard from "lucide-solid/icons/keyboard";
import Play from "lucide-solid/icons/play";
import Plus from "lucide-solid/icons/plus";
import Scan from "lucide-solid/icons/scan";
import ZoomIn from "lucide-solid/icons/zoom-in";
import ZoomOut from "lucide-solid/icons/zoom-out";
import { ask } from "../bridge/engine";
import { isBrowser } from "../bridge/place";
import { sessionCommands } from "../features/session-menu/commands";
import { newSession, PAGES, THEMES } from "../features/sidebar/links";
import type { Command } from "../kit/commands";
import { showShortcuts } from "../state/dialogs";
import { showError } from "../state/errors";
import { navigate, navigateBack, openSessionId } from "../state/navigation";
import { setPreference } from "../state/preferences";
import { needsUser, newestFirst, openSession, sessions } from "../state/sessions";
import { zoomBy, zoomTo } from "./zoom";

/** The zoom shortcuts work even while a dialog is open. A browser has its own. */
export const ZOOMS: Command[] = isBrowser()
  ? []
  : [
      { name: "Zoom in", Icon: ZoomIn, shortcut: "+", run: () => zoomBy(1) },
      { name: "Zoom out", Icon: ZoomOut, shortcut: "-", run: () => zoomBy(-1) },
      { name: "Zoom to actual size", Icon: Scan, shortcut: "0", run: () => zoomTo(1) },
    ];

function goToNextWaiting() {
  const waiting = newestFirst().filter(needsUser);
  const next = waiting[(waiting.findIndex(({ id }) => id === openSessionId()) + 1) % waiting.length];
  if (next) navigate({ page: "session", id: next.id });
}

const startTour = () => ask({ type: "startTour" }).then((id) => navigate({ page: "session", id }), showError);

/** The commands that are available now. Both the palette and the global shortcuts use this list. */
export function commands(): Command[] {
  const session = openSession();
  const next = { name: "Next session that needs you", Icon: Bell, shortcut: "j", run: goToNextWaiting };
  return [
    { name: "New session", Icon: Plus, shortcut: "n", run: newSession },
    ...(newestFirst().some(needsUser) ? [next] : []),
    ...(session ? sessionCommands(session).map((command) => ({ ...command, note: "This session" })) : []),
    ...PAGES.map(({ page, name, Icon }) => ({ name: `Go to ${name}`, Icon, run: () => navigate({ page }) })),
    { name: "Go back", Icon: ArrowLeft, shortcut: "[", run: () => navigateBack((id) => id in sessions) },
    ...THEMES.map(({ value, name, Icon }) => ({
      name: `${name} theme`,
      Icon,
      run: () => setPreference("theme", value),
    })),
    ...ZOOMS,
    { name: "Keyboard shortcuts", Icon: Keyboard, shortcut: "/", run: showShortcuts },
    { name: "Take the scripted tour", Icon: Play, run: startTour },
  ];
}
