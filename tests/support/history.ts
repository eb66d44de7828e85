import { randomUUID } from "node:crypto";
import { appendFile, mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { App } from "./app";

/** A prompt, a reply, or a command that ran or was denied. */
type Step = { user: string } | { agent: string } | { run: string } | { deny: string };

function recordsOf(step: Step) {
  if ("user" in step) return [{ type: "user", content: step.user }];
  if ("agent" in step) return [{ type: "assistant", content: [{ type: "text", text: step.agent }] }];
  const [id, denied] = [randomUUID(), "deny" in step];
  const content = denied ? "The user doesn't want to proceed with this tool use." : "ok";
  return [
    {
      type: "assistant",
      content: [{ type: "tool_use", id, name: "Bash", input: { command: denied ? step.deny : step.run } }],
    },
    { type: "user", content: [{ type: "tool_result", tool_use_id: id, content, is_error: denied }] },
  ];
}

/** Adds to a session file of Claude's in the app's home folder. Returns the session's id. */
export async function inClaude(app: App, steps: Step[], given: { id?: string; dir?: string; daysAgo?: number } = {}) {
  const { id = randomUUID(), dir = app.project, daysAgo = 0 } = given;
  const path = join(dirname(app.home), ".claude/projects/project", `${id}.jsonl`);
  const lines = steps.flatMap(recordsOf).map(({ type, content }, index) => {
    const timestamp = new Date(Date.now() - daysAgo * 86_400_000 + index).toISOString();
    return `${JSON.stringify({ type, uuid: randomUUID(), sessionId: id, cwd: dir, timestamp, message: { content } })}\n`;
  });
  await mkdir(dirname(path), { recursive: true });
  await appendFile(path, lines.join(""));
  return id;
}
