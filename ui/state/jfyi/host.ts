import { type Component, createContext, useContext } from "solid-js";
import type { Guard } from "../../bridge/model";

/** What Frond's window adds to the rules and the profile. JFYI's dashboard has no sessions or files, and so no host. */
export type Host = {
  /** Undefined for a session that was deleted or did not run in Frond. */
  sessionTitle: (session: string) => string | undefined;
  open: (session: string, place?: string | null) => void;
  /** What guards would have stopped in past sessions. */
  PastMatches: Component<{ guards: Guard[]; project: string | null }>;
  /** Asks where to save an export, as the window has no downloads. Returns the path, or null if the user cancels. */
  saveExport: (name: string, text: string) => Promise<string | null>;
};

export const HostContext = createContext<Host>();

export const useHost = () => useContext(HostContext);
