import type { SearchFilter, Session } from "../bridge/model";

/** A session counts as of the time of its last turn. */
export function passes(session: Session, { project, agent, since, before }: SearchFilter): boolean {
  return (
    (!project || session.project.key === project) &&
    (!agent || session.agent === agent) &&
    (!since || Date.parse(session.updatedAt) >= Date.parse(since)) &&
    (!before || Date.parse(session.updatedAt) < Date.parse(before))
  );
}

export const isFiltering = (filter: SearchFilter) => Object.values(filter).some(Boolean);
