import { createSignal } from "solid-js";
import type { ItemId, NewWorktree, Session, SessionId, TryMessage, TurnId } from "../bridge/model";
import { openSessionId } from "./navigation";

/** What the palette lists, while it is open. */
export const [palette, setPalette] = createSignal<"everything" | "prompts">();

/** The session in which the find bar is open. Setting it again refocuses the bar. */
export const [finding, setFinding] = createSignal<SessionId | undefined>(undefined, { equals: false });

export const openFind = () => setFinding(openSessionId());

export const [shortcutsShown, setShortcutsShown] = createSignal(false);

export const showShortcuts = () => setShortcutsShown(true);

type SessionDialogKind = "handover" | "review" | "rename" | "archive" | "worktree" | "delete";

/** The open dialog of the session menu. */
export const [sessionDialog, setSessionDialog] = createSignal<{ session: Session; kind: SessionDialogKind }>();

export const openSessionDialog = (session: Session, kind: SessionDialogKind) => setSessionDialog({ session, kind });

/** The message that the user is going back to. Without `text`, it is sent again as it is. */
export type Rewinding = { session: Session; item: ItemId; turn: TurnId; text?: string };

export const [rewinding, setRewinding] = createSignal<Rewinding>();

/** The message for which the user is picking agents. `onStarted` takes it out of its draft. */
export type Trying = { message: TryMessage; agent: string; worktree: NewWorktree; onStarted?: () => void };

export const [trying, setTrying] = createSignal<Trying>();
