import { call, change, type Rest } from "./rest";

export type NoteText = { text: string; category: string };

export type Note = NoteText & {
  id: number;
  confidence: number;
  agent_name: string | null;
  source: "agent" | "manual";
  created_at: string;
  promoted_rule_ids: number[];
};

export const inInbox = (note: Note) => note.promoted_rule_ids.length === 0;

export const authorOf = (note: Note) => note.agent_name ?? (note.source === "manual" ? "You" : "An agent");

const NOTES = "/profile/notes";

export const notesApi = (rest: Rest) => ({
  list: () => call<Note[]>(rest, "GET", NOTES),
  update: (note: Note, fields: NoteText) => change(rest, "PUT", `${NOTES}/${note.id}`, fields),
  remove: (note: Note) => change(rest, "DELETE", `${NOTES}/${note.id}`),
});
