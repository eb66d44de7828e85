import { createSignal } from "solid-js";
import type { Guard } from "../../bridge/model";
import type { NoteText } from "./notes";
import type { RuleText } from "./rules";

/** The fields of a rule's form. `project` is the selected option, and `typed` the text for "Another project". */
export type RuleFields = {
  text: string;
  category: string;
  project: string;
  typed: string;
  guards?: Guard[];
  sendBack?: boolean;
};

/** An open form, with the text as it read when the form was opened. */
export type Edit<Fields, Saved> = { id: number; fields: Fields; opened: Saved };

type Drafts = {
  newRule?: RuleFields;
  ruleEdits?: Edit<RuleFields, RuleText>[];
  noteEdits?: Edit<NoteText, NoteText>[];
  ticked?: number[];
  /** The rule that is being made of the ticked notes, and what JFYI last suggested for it. */
  promotion?: { fields: RuleFields; suggested: RuleFields };
};

const STORAGE_KEY = "jfyi-drafts";

const [drafts, setDrafts] = createSignal<Drafts>(JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "{}"));

/**
 * Unfinished edits of rules and notes. They live outside the rows, so that they survive regrouping, navigation and a reload.
 */
export { drafts };

export function updateDrafts(changed: Drafts) {
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify(setDrafts((kept) => ({ ...kept, ...changed }))));
}

export function clearDrafts() {
  setDrafts({});
  sessionStorage.removeItem(STORAGE_KEY);
}

function edits<Fields, Saved>(all: () => Edit<Fields, Saved>[], save: (edits: Edit<Fields, Saved>[]) => void) {
  return {
    ids: () => all().map((edit) => edit.id),
    of: (id: number) => all().find((edit) => edit.id === id),
    open: (edit: Edit<Fields, Saved>) => save([...all(), edit]),
    change: (id: number, fields: Fields) => save(all().map((edit) => (edit.id === id ? { ...edit, fields } : edit))),
    close: (id: number) => save(all().filter((edit) => edit.id !== id)),
  };
}

export const ruleEdits = edits(
  () => drafts().ruleEdits ?? [],
  (ruleEdits) => updateDrafts({ ruleEdits }),
);

export const noteEdits = edits(
  () => drafts().noteEdits ?? [],
  (noteEdits) => updateDrafts({ noteEdits }),
);

/** A form that is remounted because its row moved must not take the focus from another field. */
export const isTyping = () => document.activeElement?.matches("textarea, input[type=text]") ?? false;
