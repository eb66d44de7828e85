import { createStore } from "solid-js/store";
import type { Field, ItemId, JsonValue } from "../../bridge/model";

/** The user's entries, by question and field. They live outside the component, because scrolling unmounts rows. */
const [entries, setEntries] = createStore<Record<string, JsonValue>>({});

export function entryOf(question: ItemId, field: Field): JsonValue {
  return entries[`${question} ${field.name}`] ?? field.default ?? (field.input.kind === "switch" ? false : null);
}

export function enter(question: ItemId, field: Field, value: JsonValue) {
  setEntries({ [`${question} ${field.name}`]: value });
}

/** Omits empty fields. An invalid number is sent as text, so that the engine's error names the field. */
export function valuesOf(question: ItemId, fields: Field[]): Record<string, JsonValue> {
  return Object.fromEntries(
    fields.flatMap((field) => {
      const entry = entryOf(question, field);
      if (entry === null || String(entry).trim() === "") return [];
      return [[field.name, field.input.kind === "number" && Number.isFinite(Number(entry)) ? Number(entry) : entry]];
    }),
  );
}

/** The answers on one line, with choices by their names. */
export function describe(fields: Field[], values: Record<string, JsonValue>): string {
  const answers = fields.flatMap(({ name, title, input }) => {
    const value = values[name];
    if (value === undefined) return [];
    const choices = "choices" in input ? input.choices : [];
    const word = (part: JsonValue) =>
      typeof part === "boolean" ? (part ? "yes" : "no") : (choices.find(({ id }) => id === part)?.name ?? part);
    return `${title}: ${(Array.isArray(value) ? value : [value]).map(word).join(", ")}`;
  });
  return answers.join(" · ");
}
