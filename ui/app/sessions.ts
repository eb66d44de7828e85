import { batch, createMemo, createRoot } from "solid-js";
import { createStore, produce, reconcile } from "solid-js/store";
import type { Project, Session, SessionId } from "../bridge/model";
import { go, openSessionId } from "./navigation";

const [sessions, setSessions] = createStore<Record<SessionId, Session>>({});

/** The sessions of all projects, by id. */
export { sessions };

export const newestFirst = createRoot(() =>
  createMemo(() =>
    Object.values(sessions)
      .map((session) => ({ session, time: Date.parse(session.updatedAt) }))
      .sort((a, b) => b.time - a.time)
      .map(({ session }) => session),
  ),
);

export function openSession(): Session | undefined {
  const id = openSessionId();
  return id ? sessions[id] : undefined;
}

export const needsUser = (session: Session) =>
  !session.archived && (session.activity === "asking" || session.pendingPlans > 0 || session.queuePaused);

export function updateSessions(changed: Session[]) {
  batch(() => {
    for (const session of changed) setSessions(session.id, reconcile(session, { key: null }));
  });
}

export function forgetSessions(gone: SessionId[]) {
  if (gone.some((id) => id === openSessionId())) go({ page: "new" });
  setSessions(
    produce((all) => {
      for (const id of gone) delete all[id];
    }),
  );
}

export function knownProjects(): Project[] {
  return Object.values(sessions).map((session) => session.project);
}
