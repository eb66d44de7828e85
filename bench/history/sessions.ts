/**
 * Writes session files in the shape of real ones: a third of Claude's lines are progress, a result is stored twice, and
 * sizes have a long tail. The words are made up, from a seed.
 */

import { closeSync, mkdirSync, openSync, writeSync } from "node:fs";
import { dirname, join } from "node:path";

const PROJECTS = 12;
const CODEX_SHARE = 0.15;
const MEAN_TURNS = 14;
const MEAN_CALLS = 11;

export type Written = { bytes: number; sessions: number; prompts: number; calls: number };

let seed = 1;
function random(): number {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return seed / 2 ** 32;
}

const below = (limit: number): number => Math.floor(random() * limit);
/** Most are well under the mean, and a few far above it. */
const skewed = (mean: number): number => Math.ceil((mean / 2) * Math.log(1 - random()) ** 2);
const letters = (alphabet: string, length: number): string =>
  Array.from({ length }, () => alphabet[below(alphabet.length)]).join("");
const uuid = (): string => [8, 4, 4, 4, 12].map((length) => letters("0123456789abcdef", length)).join("-");

const WORDS = Array.from({ length: 20_000 }, () => letters("eeeetttaaaoooiiinnnsssrrhhllddcumfpgwybvk", 2 + below(8)));
/** As in a language, a few words make up most of a text. */
const word = (): string => WORDS[Math.floor(WORDS.length ** random()) - 1] ?? "";
const PROSE = Array.from({ length: 600_000 }, (_, index) => word() + (index % 13 === 12 ? ".\n" : " ")).join("");
const CODE = Array.from({ length: 100_000 }, () => `\t${word()} := ${word()}.${word()}("${word()}")\n`).join("");
const NOISE = letters("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", 100_000);

function piece(source: string, mean: number): string {
  const length = Math.min(skewed(mean) + 10, source.length / 2);
  const start = below(source.length - length);
  return source.slice(start, start + length);
}

const USAGE = {
  input_tokens: 3,
  cache_creation_input_tokens: 1204,
  cache_read_input_tokens: 84_211,
  cache_creation: { ephemeral_5m_input_tokens: 0, ephemeral_1h_input_tokens: 1204 },
  output_tokens: 212,
  service_tier: "standard",
};

/** One session's clock, and its file. */
class Log {
  private readonly lines: string[] = [];
  readonly id = uuid();
  prompts = 0;
  calls = 0;

  constructor(
    readonly dir: string,
    private time: number,
  ) {}

  now(): string {
    this.time += 200 + below(4000);
    return new Date(this.time).toISOString();
  }

  add(record: object): void {
    this.lines.push(JSON.stringify(record));
  }

  path(): string {
    return `${this.dir}/${word()}/${word()}.go`;
  }

  save(path: string): number {
    mkdirSync(dirname(path), { recursive: true });
    const file = openSync(path, "w");
    const bytes = writeSync(file, `${this.lines.join("\n")}\n`);
    closeSync(file);
    return bytes;
  }
}

function claudeCall(log: Log): { name: string; input: object; output: string; shown: object } {
  const [kind, file_path] = [random(), log.path()];
  if (kind < 0.3) {
    const output = piece(CODE, 5000);
    return { name: "Read", input: { file_path }, output, shown: { file: { filePath: file_path, content: output } } };
  }
  if (kind < 0.52) {
    const input = { file_path, old_string: piece(CODE, 350), new_string: piece(CODE, 550) };
    const output = `The file ${file_path} has been updated successfully.`;
    return { name: "Edit", input, output, shown: { ...input, originalFile: piece(CODE, 14_000) } };
  }
  const output = piece(PROSE, 1300);
  if (kind < 0.66)
    return { name: "Grep", input: { pattern: word(), path: log.dir }, output, shown: { content: output } };
  const input = { command: `go test ./${word()}/... ${piece(PROSE, 90)}`, description: piece(PROSE, 20) };
  return { name: "Bash", input, output, shown: { stdout: output, stderr: "", interrupted: false } };
}

function claudeTurn(log: Log): void {
  const add = (type: string, rest: object) =>
    log.add({
      parentUuid: parent,
      isSidechain: false,
      userType: "external",
      cwd: log.dir,
      sessionId: log.id,
      version: "2.1.121",
      gitBranch: "main",
      type,
      ...rest,
      uuid: nextParent(),
      timestamp: log.now(),
    });
  const answer = (block: object) => {
    const [id, model] = [`msg_${letters("abcdefgh", 24)}`, "claude-opus-4-7"];
    add("assistant", { message: { model, id, type: "message", role: "assistant", content: [block], usage: USAGE } });
  };
  add("user", { message: { role: "user", content: piece(PROSE, 350) } });
  log.add({ type: "file-history-snapshot", messageId: uuid(), snapshot: { trackedFileBackups: piece(PROSE, 600) } });
  for (let left = skewed(MEAN_CALLS); left > 0; left--, log.calls++) {
    if (random() < 0.3) answer({ type: "thinking", thinking: piece(PROSE, 500), signature: piece(NOISE, 1100) });
    if (random() < 0.4) answer({ type: "text", text: piece(PROSE, 170) });
    const [id, { name, input, output, shown }] = [`toolu_${letters("abcdefgh", 24)}`, claudeCall(log)];
    answer({ type: "tool_use", id, name, input });
    for (let lines = below(4); lines > 0; lines--)
      add("progress", { data: { output: piece(PROSE, 1100) }, toolUseID: id });
    const denial = random() < 0.01 && {
      is_error: true,
      content: "The user doesn't want to proceed with this tool use.",
    };
    const result = { type: "tool_result", tool_use_id: id, content: output, ...denial };
    add("user", { message: { role: "user", content: [result] }, toolUseResult: shown });
  }
  answer({ type: "text", text: piece(PROSE, 900) });
  add("system", { subtype: "turn_duration", durationMs: 60_000 });
}

/** Claude's records form a chain. */
let parent: string | null = null;
function nextParent(): string {
  parent = uuid();
  return parent;
}

function codexTurn(log: Log): void {
  const add = (type: string, payload: object) => log.add({ timestamp: log.now(), type, payload });
  function say(role: string, event: string, message: string) {
    const type = role === "user" ? "input_text" : "output_text";
    add("response_item", { type: "message", role, content: [{ type, text: message }] });
    add("event_msg", { type: event, message });
  }
  add("turn_context", { cwd: log.dir, model: "gpt-5.4", user_instructions: piece(PROSE, 4000) });
  say("user", "user_message", piece(PROSE, 350));
  for (let left = skewed(MEAN_CALLS); left > 0; left--, log.calls++) {
    const [call_id, cmd, output] = [`call_${letters("abcdefgh", 24)}`, `rg ${word()} ${log.path()}`, piece(CODE, 3500)];
    add("response_item", { type: "reasoning", summary: [], encrypted_content: piece(NOISE, 1500) });
    if (random() < 0.4) say("assistant", "agent_message", piece(PROSE, 220));
    add("response_item", { type: "function_call", name: "exec_command", arguments: JSON.stringify({ cmd }), call_id });
    const command = ["/bin/zsh", "-lc", cmd];
    add("event_msg", { type: "exec_command_end", call_id, command, aggregated_output: output, exit_code: 0 });
    add("response_item", {
      type: "function_call_output",
      call_id,
      output: `Process exited with code 0\nOutput:\n${output}`,
    });
    add("event_msg", { type: "token_count", info: { total_token_usage: USAGE, last_token_usage: USAGE } });
  }
  say("assistant", "agent_message", piece(PROSE, 900));
}

/** Adds sessions to a home folder until they have `bytes`. `folderOf` makes a project's folder. */
export function writeSessions(home: string, bytes: number, folderOf: (name: string) => string): Written {
  const dirs = Array.from({ length: PROJECTS }, (_, index) => folderOf(`project${index}`));
  const written = { bytes: 0, sessions: 0, prompts: 0, calls: 0 };
  for (; written.bytes < bytes; written.sessions++) {
    const log = new Log(dirs[below(PROJECTS)] ?? "", Date.UTC(2025, 0) + below(300) * 86_400_000 + below(86_400_000));
    const isCodex = random() < CODEX_SHARE;
    parent = null;
    if (isCodex) log.add({ timestamp: log.now(), type: "session_meta", payload: { id: log.id, cwd: log.dir } });
    for (let left = skewed(MEAN_TURNS); left > 0; left--, log.prompts++) (isCodex ? codexTurn : claudeTurn)(log);
    const path = isCodex
      ? `.codex/sessions/2025/01/01/rollout-2025-01-01T00-00-00-${log.id}.jsonl`
      : `.claude/projects/${log.dir.replaceAll("/", "-")}/${log.id}.jsonl`;
    written.bytes += log.save(join(home, path));
    written.prompts += log.prompts;
    written.calls += log.calls;
  }
  return written;
}
