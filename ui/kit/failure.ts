/** The words of whatever was thrown: the engine's `Failure`, an `Error`, or the shell's plain string. */
export function messageOf(failure: unknown): string {
  return String(failure instanceof Object && "message" in failure ? failure.message : failure);
}
