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

/** Taking in thousands of sessions at once would hold up the first keys, so they come in slices, the newest first. */
const SLICE = 200;
const PAUSE_MS = 30;
const waiting = new Map<SessionId, Session>();

export function addFirstSessions(all: Session[]) {
  for (const session of all.toSorted((a, b) => (a.updatedAt < b.updatedAt ? 1 : -1))) waiting.set(session.id, session);
  addSlice();
}

function addSlice() {
  updateSessions([...waiting.values()].slice(0, SLICE));
  if (waiting.size > 0) setTimeout(addSlice, PAUSE_MS);
}

/** Unlike a look into `sessions`, this also finds one whose slice has not come yet. */
export function hasSession(id: SessionId): boolean {
  const early = waiting.get(id);
  if (early) updateSessions([early]);
  return id in sessions;
}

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
    if (isAll) waiting.clear();
    for (const session of changed) {
      waiting.delete(session.id);
      setSessions(session.id, reconcile(session, { key: null }));
    }
  });
}

export function forgetSessions(removed: SessionId[]) {
  for (const id of removed) waiting.delete(id);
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
