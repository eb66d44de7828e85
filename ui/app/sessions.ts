import { batch } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import type { Project, Session, SessionId } from "../bridge/model";

const [sessions, setSessions] = createStore<Record<SessionId, Session>>({});

/** The sessions of all projects, by id. */
export { sessions };

export function updateSessions(changed: Session[]) {
  batch(() => {
    for (const session of changed) setSessions(session.id, reconcile(session, { key: null }));
  });
}

export function knownProjects(): Project[] {
  return Object.values(sessions).map((session) => session.project);
}
