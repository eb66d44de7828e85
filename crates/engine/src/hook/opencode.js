// Written by Frond. It has Frond check commands and edits against your rules before they run.

import { spawn } from "node:child_process";

const { command, tools } = FROND_SETTINGS;

/** The hook's answer. If the hook is gone or fails, that is no opinion. */
function runHook(event) {
  return new Promise((resolve) => {
    const hook = spawn(command[0], command.slice(1), { stdio: ["pipe", "pipe", "ignore"] });
    const output = [];
    hook.stdout.on("data", (chunk) => output.push(chunk));
    hook.on("error", () => resolve({}));
    hook.on("close", () => resolve(new Response(Buffer.concat(output)).json()));
    hook.stdin.on("error", () => {}).end(JSON.stringify(event));
  }).catch(() => ({}));
}

export const Frond = async ({ client, directory }) => {
  async function ask(event) {
    const { systemMessage: message, hookSpecificOutput } = await runHook({ ...event, cwd: directory });
    if (message) client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => console.error(message));
    return hookSpecificOutput ?? {};
  }

  // A session keeps the rules that it began with, so that the model's cache stays valid.
  const openings = new Map();

  return {
    "tool.execute.before": async ({ tool, callID }, { args }) => {
      if (!tools.includes(tool)) return;
      const event = { hook_event_name: "PreToolUse", tool_name: tool, tool_input: args, tool_use_id: callID };
      const { permissionDecision, permissionDecisionReason } = await ask(event);
      if (permissionDecision === "deny") throw new Error(permissionDecisionReason);
    },
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      if (!openings.has(sessionID)) openings.set(sessionID, ask({ hook_event_name: "SessionStart" }));
      const { additionalContext } = await openings.get(sessionID);
      if (additionalContext) system.push(additionalContext);
    },
  };
};
