import type { ErrorCode } from "../bridge/model";

/** The words of whatever was thrown: the engine's `Failure`, an `Error`, or the shell's plain string. */
export function messageOf(failure: unknown): string {
  return String(failure instanceof Object && "message" in failure ? failure.message : failure);
}

export function hasCode(failure: unknown, code: ErrorCode): boolean {
  return failure instanceof Object && "code" in failure && failure.code === code;
}
