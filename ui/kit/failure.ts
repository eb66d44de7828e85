/** The message of whatever was thrown: the engine's `Failure`, an `Error` or a plain string. */
export function messageOf(failure: unknown): string {
  return String(failure instanceof Object && "message" in failure ? failure.message : failure);
}
