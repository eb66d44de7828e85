import type { EntryStatus } from "../../bridge/model";

/** In the order in which entries are listed. `look` is the class of the status's chip. */
export const STATUSES: Record<EntryStatus, { name: string; look: string }> = {
  waiting: { name: "Waiting for acceptance", look: "plain" },
  unreadable: { name: "Unreadable", look: "danger" },
  suspect: { name: "Suspect", look: "attention" },
  unknown: { name: "Unknown", look: "plain" },
  active: { name: "Active", look: "" },
  unused: { name: "Not used", look: "plain" },
};
