import { call, change, type Rest } from "../../state/jfyi/rest";

export type NoteText = { text: string; category: string };

export type Note = NoteText & {
  id: number;
  confidence: number;
  agent_name: string | null;
  source: "agent" | "manual" | "correction";
  created_at: string;
  promoted_rule_ids: number[];
  /** These three say where a correction was made. */
  session_id: string | null;
  place: string | null;
  project_id: string | null;
};

export const inInbox = (note: Note) => note.promoted_rule_ids.length === 0;

export function authorOf(note: Note): string {
  if (note.source === "correction") return `You, to ${note.agent_name ?? "an agent"}`;
  return note.agent_name ?? (note.source === "manual" ? "You" : "An agent");
}

const NOTES = "/profile/notes";

export const notesApi = (rest: Rest) => ({
  list: () => call<Note[]>(rest, "GET", NOTES),
  /** The inbox, with similar notes together. A group is known by its oldest note, which new ones do not change. */
  async groups() {
    const groups = await call<{ notes: Note[] }[]>(rest, "GET", `${NOTES}/groups`);
    return groups.map(({ notes }) => ({ id: notes.at(-1)?.id, notes }));
  },
  add: (fields: NoteText) => change(rest, "POST", NOTES, fields),
  /** JFYI refuses if the note no longer reads as `expected`. */
  edit: (id: number, fields: NoteText, { text, category }: NoteText) =>
    change(rest, "PUT", `${NOTES}/${id}`, { ...fields, expected: { text, category } }),
  remove: (note: Note) => change(rest, "DELETE", `${NOTES}/${note.id}`),
});
