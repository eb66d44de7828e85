/** One reply of the model, in words that fit every agent. */
export type Step =
  | { kind: "say"; text: string }
  | { kind: "read"; path: string }
  /** Replaces the one line that the file holds. */
  | { kind: "edit"; path: string; from: string; to: string }
  /** In a mode that never asks, Codex refuses a command that asks to leave its sandbox, so it must be `plain`. */
  | { kind: "run"; command: string; plain?: boolean }
  /** Loads an MCP tool's schema, which some agents hold back until the model asks. */
  | { kind: "find"; server: string; tool: string }
  | { kind: "call"; server: string; tool: string; input?: object }
  /** Asks to leave the agent's own plan mode. */
  | { kind: "offer"; plan: string };

/** A server-sent event. Its `type`, if it has one, is also the event's name. */
export type ModelEvent = { type?: string; [field: string]: unknown };

/** One vendor's model API, and the tools that its agent offers the model. */
export interface Dialect<Request> {
  /** Matches the path of a request for a streamed reply. */
  route: RegExp;
  /** The line that closes a stream, in an API that has one. */
  closing?: string;
  /** False for a side request, such as one for a title. */
  isConversation(request: Request): boolean;
  /** The answer that lets a call through, if the side request is that of an automatic reviewer. One event is sent as plain JSON. */
  approval?(request: Request): ModelEvent[] | ModelEvent | undefined;
  /** What tools have returned in the conversation so far, each as JSON. */
  toolResults(request: Request): string[];
  /** Undefined when this agent has no use for the step. `id` is unique among the replies. */
  reply(step: Step, id: string): ModelEvent[] | undefined;
}

/** Cuts text as a model's stream does: with no regard for words or tags. */
export function pieces(text: string): string[] {
  return text.match(/.{1,9}/gsu) ?? [];
}
