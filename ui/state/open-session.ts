import { createContext, useContext } from "solid-js";
import type { ItemId, Location, Session, SessionDetails, TurnId } from "../bridge/model";
import type { Items } from "./items";

/** The changes view, opened from `turn` or for the whole session, and on the file `path`. */
export type ChangesReading = { kind: "changes"; scope: "turn" | "session"; turn?: TurnId; path?: string };

/** What can be read beside the chat, in the editor's place. */
export type Reading =
  | { kind: "told" }
  | { kind: "diagnostics" }
  | { kind: "plan"; item: ItemId }
  | { kind: "output"; item: ItemId; title: string }
  | ChangesReading
  /** Closing it leads to `back`. */
  | ({ kind: "file"; back?: Reading } & Location);

/** What the rows of a transcript may know of the session around them. */
export type OpenSession = {
  session: Session;
  details: SessionDetails;
  /** Opens the plan or entry behind a card in the editor. */
  openCard: (card: ItemId) => Promise<void>;
  items: Items;
  read: (reading: Reading) => void;
};

export const OpenSessionContext = createContext<OpenSession>();

export function useOpenSession(): OpenSession {
  const open = useContext(OpenSessionContext);
  if (!open) throw new Error("A transcript row was drawn outside a session.");
  return open;
}

/** A path as it reads from the session's folder. */
export const shortPath = (session: Session, path: string) =>
  path.startsWith(`${session.dir}/`) ? path.slice(session.dir.length + 1) : path;
