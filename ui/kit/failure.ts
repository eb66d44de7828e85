const LABELS = new Map(
  Object.entries({
    text: "Text",
    category: "Category",
    project_id: "Project",
    project_context: "Project",
    name: "Name",
    guards: "Guards",
    confidence: "Weight",
  }),
);

/**
 * The message of whatever was thrown: the engine's `Failure`, an `Error` or a plain string. JFYI names a field as its
 * API does, and the user knows it by its label.
 */
export function messageOf(failure: unknown): string {
  const message = String(failure instanceof Object && "message" in failure ? failure.message : failure);
  return message.replace(/(?<=^|: )`(\w+)`/, (quoted, field: string) => LABELS.get(field) ?? quoted);
}
