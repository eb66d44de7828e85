import type { ToolCall, ToolKind } from "../../bridge/model";
import { pluralize } from "../../kit/format";
import { answerOf } from "../../state/permission";

const capitalise = (words: string) => words.charAt(0).toUpperCase() + words.slice(1);

/** One file goes by its name. Calls that name no file count as one each. */
function files(calls: ToolCall[]): string {
  const paths = calls.flatMap((call) =>
    call.locations.length > 0 ? call.locations.map((at) => at.path) : call.callId,
  );
  const count = new Set(paths).size;
  const only = count === 1 && calls[0]?.locations[0]?.path;
  return only ? (only.split(/[\\/]/).at(-1) ?? only) : pluralize(count, "file");
}

/** Text, optionally followed by a command or a tool's name in code style. */
export type Phrase = [words: string, code?: string];

function tools(calls: ToolCall[]): Phrase {
  // Claude titles the call behind a question with the question itself.
  if (calls.every((call) => !call.mcp && /[?？]$/.test(call.title)))
    return [`asked ${pluralize(calls.length, "question")}`];
  const names = [...new Set(calls.map((call) => call.mcp?.tool ?? call.title))];
  const rest = names.length > 2 ? `, +${names.length - 2}` : "";
  return ["used ", names.slice(0, 2).join(", ") + rest];
}

function commands(calls: ToolCall[]): Phrase {
  const only = calls.length === 1 && calls[0]?.command;
  return only ? ["ran ", only] : [`ran ${pluralize(calls.length, "command")}`];
}

const PHRASES: Record<ToolKind, (calls: ToolCall[]) => Phrase> = {
  read: (calls) => [`read ${files(calls)}`],
  edit: (calls) => [`edited ${files(calls)}`],
  delete: (calls) => [`deleted ${files(calls)}`],
  move: (calls) => [`moved ${files(calls)}`],
  search: (calls) => [calls.length === 1 ? "searched" : `searched ${calls.length} times`],
  execute: commands,
  fetch: (calls) => [`fetched ${pluralize(calls.length, "page")}`],
  think: () => ["thought"],
  switch_mode: () => ["switched mode"],
  other: tools,
};

/** Agents title an MCP call with an identifier such as `mcp__jfyi__add_note`. */
export const titleOf = ({ mcp, title }: ToolCall) => (mcp ? `${mcp.tool} (${mcp.server})` : title);

export const kindOf = (call: ToolCall): ToolKind => (call.mcp ? "other" : call.toolKind);

/** How a call ended, unless it simply worked or still runs. */
export function failureOf(call: ToolCall): "denied" | "failed" | "cancelled" | undefined {
  if (answerOf(call)?.kind.startsWith("reject")) return "denied";
  // Gemini and OpenCode report a command that failed as completed.
  if (call.status === "completed" && call.exitCode) return "failed";
  return call.status === "failed" || call.status === "cancelled" ? call.status : undefined;
}

/** One line for a run, such as "Read 4 files, ran cargo test, 1 call failed". Only completed calls count as done. */
export function summarise(calls: ToolCall[]): Phrase[] {
  const done = calls.filter((call) => call.status === "completed" && !failureOf(call));
  const phrases = [...new Set(done.map(kindOf))].map((kind) =>
    PHRASES[kind](done.filter((call) => kindOf(call) === kind)),
  );
  for (const failure of ["failed", "denied", "cancelled"]) {
    const [first, ...others] = calls.filter((call) => failureOf(call) === failure);
    if (!first) continue;
    const lead = phrases.length > 0 ? `1 command ${failure}: ` : `${failure}: `;
    if (others.length > 0) phrases.push([`${others.length + 1} calls ${failure}`]);
    else phrases.push(first.command ? [lead, first.command] : [`1 call ${failure}: ${titleOf(first)}`]);
  }
  const running = calls.findLast((call) => call.status === "running" && !failureOf(call));
  if (running) phrases.push(running.command ? ["running ", running.command] : [`${titleOf(running)}…`]);
  if (phrases.length === 0) return [["Thought"]];
  return phrases.map(([words, code], index) => [index > 0 ? `, ${words}` : capitalise(words), code]);
}
