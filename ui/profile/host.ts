import { type Component, createContext, useContext } from "solid-js";

/** What Frond's window adds to the profile. JFYI's dashboard has no sessions or files, and so no host. */
export type Host = {
  /** Nothing for a session that has been deleted, or that ran elsewhere. */
  sessionTitle: (session: string) => string | undefined;
  open: (session: string, place?: string | null) => void;
  /** The buttons that import and export rules. */
  RuleFiles: Component;
};

export const HostContext = createContext<Host>();

export const useHost = () => useContext(HostContext);
