import { createSignal } from "solid-js";
import type { Session, SessionId } from "../bridge/model";
import { openSessionId } from "./navigation";

/** What the palette lists, while it is open. */
export const [palette, setPalette] = createSignal<"everything" | "prompts">();

/** The session in which the find bar is open. Setting it again refocuses the bar. */
export const [finding, setFinding] = createSignal<SessionId | undefined>(undefined, { equals: false });

export const openFind = () => setFinding(openSessionId());

export const [shortcutsShown, setShortcutsShown] = createSignal(false);

export const showShortcuts = () => setShortcutsShown(true);

type SessionDialogKind = "handover" | "rename" | "archive" | "worktree" | "delete";

/** The open dialog of the session menu. */
export const [sessionDialog, setSessionDialog] = createSignal<{ session: Session; kind: SessionDialogKind }>();

export const openSessionDialog = (session: Session, kind: SessionDialogKind) => setSessionDialog({ session, kind });
