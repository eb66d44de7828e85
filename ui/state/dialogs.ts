import { createSignal } from "solid-js";
import { pickOwnFolder } from "../bridge/desktop";
import type { ItemId, NewWorktree, Session, SessionId, TryMessage, TurnId } from "../bridge/model";
import { isLocal } from "../bridge/place";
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

export type FolderQuestion = { start?: string; answer: (dir: string | null) => void };

export const [folderQuestion, setFolderQuestion] = createSignal<FolderQuestion>();

/** A folder on the engine's machine, or null if the user cancels. */
export function pickFolder(start?: string): Promise<string | null> {
  if (isLocal()) return pickOwnFolder();
  return new Promise<string | null>((answer) => setFolderQuestion({ start, answer })).finally(() =>
    setFolderQuestion(undefined),
  );
}
