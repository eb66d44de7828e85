import { createContext, useContext } from "solid-js";
import type { BranchStatus, ItemId, Location, Session, SessionDetails, TurnId } from "../bridge/model";
import type { Items } from "./items";

/** The changes view, opened from `turn` or for the whole session, and on the file `path` or a breach at its `line`. */
export type ChangesTarget = {
  kind: "changes";
  scope: "turn" | "session" | "branch";
  turn?: TurnId;
  path?: string;
  line?: number | null;
};

/** What the pane beside the chat can show in place of the editor. */
export type PaneTarget =
  | { kind: "told" }
  | { kind: "diagnostics" }
  | { kind: "commit" }
  | { kind: "terminal" }
  | { kind: "plan"; item: ItemId }
  | { kind: "output"; item: ItemId; title: string }
  | ChangesTarget
  /** Closing a file's preview returns to `back`. */
  | ({ kind: "file"; back?: PaneTarget } & Location);

/** The open session, as the transcript's rows and the panes see it. */
export type OpenSession = {
  session: Session;
  details: SessionDetails;
  /** Opens the plan or entry behind a card in the editor. */
  openCard: (card: ItemId) => Promise<void>;
  items: Items;
  /** Nothing outside a git repository. */
  branch: () => BranchStatus | undefined;
  branchProblem: () => string | undefined;
  openPane: (target: PaneTarget) => void;
};

export const OpenSessionContext = createContext<OpenSession>();

export function useOpenSession(): OpenSession {
  const open = useContext(OpenSessionContext);
  if (!open) throw new Error("A transcript row was drawn outside a session.");
  return open;
}

/** The path relative to the session's folder, if it is inside it. */
export const shortPath = (session: Session, path: string) =>
  path.startsWith(`${session.dir}/`) ? path.slice(session.dir.length + 1) : path;
