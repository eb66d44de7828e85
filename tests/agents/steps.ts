import type { Step } from "./model/dialect";

export const BEFORE = "gap_ms = 0";
export const AFTER = "gap_ms = 50";

export const say = (text: string): Step => ({ kind: "say", text });

export const run = (command: string, plain = false): Step => ({ kind: "run", command, plain });

export const useTool = (server: string, tool: string, input?: object): Step[] => [
  { kind: "find", server, tool },
  { kind: "call", server, tool, input },
];

/** Changes a file that holds `BEFORE` to hold `AFTER`. */
export const editValves = (path: string): Step[] => [
  { kind: "read", path },
  { kind: "edit", path, from: BEFORE, to: AFTER },
];
