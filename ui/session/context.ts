import { createContext, useContext } from "solid-js";
import type { ItemId, Session, SessionDetails } from "../bridge/model";

/** What the rows of a transcript may know of the session around them. */
export type OpenSession = {
  session: Session;
  details: SessionDetails;
  /** Opens the plan or entry behind a card in the editor. */
  openCard: (card: ItemId) => Promise<void>;
  /** Shows the plan that a permission request offers. */
  readPlan: (call: ItemId) => void;
};

export const OpenSessionContext = createContext<OpenSession>();

export function useOpenSession(): OpenSession {
  const open = useContext(OpenSessionContext);
  if (!open) throw new Error("A transcript row was drawn outside a session.");
  return open;
}
