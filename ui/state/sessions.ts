import { batch, createMemo, createRoot, mapArray } from "solid-js";
import { createStore, produce, reconcile } from "solid-js/store";
import type { Project, Session, SessionId } from "../bridge/model";
import { draftOf } from "./draft";
import { showError } from "./errors";
import { navigate, openSessionId } from "./navigation";

const [sessions, setSessions] = createStore<Record<SessionId, Session>>({});

/** The sessions of all projects, by id. */
export { sessions };

/** Each session's time is parsed in its own memo, so that a change to one does not parse thousands again. */
export const newestFirst = createRoot(() => {
  const timed = mapArray(
    createMemo(() => Object.values(sessions)),
    (session) => createMemo(() => ({ session, time: Date.parse(session.updatedAt) })),
  );
  return createMemo(
    () =>
      timed()
        .map((entry) => entry())
        .sort((a, b) => b.time - a.time)
        .map(({ session }) => session),
    [],
    { equals: (a, b) => a.length === b.length && a.every((session, index) => session === b[index]) },
  );
});

export function openSession(): Session | undefined {
  const id = openSessionId();
  return id ? sessions[id] : undefined;
}

export const needsUser = (session: Session) =>
  !session.archived && (session.activity === "asking" || session.pendingPlans > 0 || session.queuePaused);

/** With `isAll`, the others were deleted while there was no connection. */
export function updateSessions(changed: Session[], isAll = false) {
  batch(() => {
    const listed = new Set(changed.map(({ id }) => id));
    const [gone, open] = [isAll ? Object.keys(sessions).filter((id) => !listed.has(id)) : [], openSessionId()];
    if (open && gone.includes(open)) {
      draftOf("new").put(draftOf(open).take());
      showError("The session was deleted while there was no connection. What you had typed is in a new one.");
    }
    if (gone.length > 0) forgetSessions(gone);
    for (const session of changed) setSessions(session.id, reconcile(session, { key: null }));
  });
}

export function forgetSessions(removed: SessionId[]) {
  if (removed.some((id) => id === openSessionId())) navigate({ page: "new" });
  setSessions(
    produce((all) => {
      for (const id of removed) delete all[id];
    }),
  );
}

/** One checkout of each project that has sessions. */
export function knownProjects(): Project[] {
  return [...new Map(Object.values(sessions).map(({ project }) => [project.key, project])).values()];
}
