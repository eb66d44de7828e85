import type { Note } from "../../bridge/jfyi";
import { call, change } from "./rest";

export type NoteText = Pick<Note, "text" | "category">;

export const inInbox = (note: Note) => note.promoted_rule_ids.length === 0;

export function authorOf(note: Note): string {
  if (note.source === "correction") return `You, to ${note.agent_name ?? "an agent"}`;
  return note.agent_name ?? (note.source === "manual" ? "You" : "An agent");
}

export const notesApi = {
  list: () => call("GET /profile/notes"),
  /**
   * The inbox, grouped by similarity. A group's id is that of its oldest note, so it stays stable as notes are added.
   */
  async groups() {
    const groups = await call("GET /profile/notes/groups");
    return groups.map(({ notes }) => ({ id: notes.at(-1)?.id, notes }));
  },
  add: (body: NoteText) => change("POST /profile/notes", { body }),
  /** JFYI refuses if the note no longer equals `expected`. */
  edit: (id: number, fields: NoteText, { text, category }: NoteText) =>
    change("PUT /profile/notes/{id}", { path: { id }, body: { ...fields, expected: { text, category } } }),
  remove: (note: Note) => change("DELETE /profile/notes/{id}", { path: note }),
};
