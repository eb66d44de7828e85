import { type Dialect, type ModelEvent, pieces } from "./dialect";

interface Request {
  tools?: unknown[];
  text?: { format?: unknown };
  input: { type?: string; output?: unknown }[];
}

/** The OpenAI Responses API, with Codex's tools. */
export const openai: Dialect<Request> = {
  route: /^\/v1\/responses$/,
  // The request for a title offers tools too, but asks for structured output.
  isConversation: (request) => Boolean(request.tools?.length) && !request.text?.format,
  toolResults: (request) =>
    request.input.filter((item) => item.type?.endsWith("_call_output")).map((item) => JSON.stringify(item.output)),
  reply(step, id) {
    const call_id = `call_${id}`;
    switch (step.kind) {
      case "say": {
        const item = { type: "message", id: `msg_${id}`, role: "assistant" };
        return response(id, { ...item, content: [{ type: "output_text", text: step.text }] }, [
          { type: "response.output_item.added", item: { ...item, content: [] } },
          ...pieces(step.text).map((delta) => ({ type: "response.output_text.delta", item_id: item.id, delta })),
        ]);
      }
      case "read":
        // Codex patches a file without having read it.
        return undefined;
      case "edit": {
        const input = `*** Begin Patch\n*** Update File: ${step.path}\n@@\n-${step.from}\n+${step.to}\n*** End Patch\n`;
        return response(id, { type: "custom_tool_call", call_id, name: "apply_patch", input });
      }
      case "run": {
        // Codex asks only for a command that is to run outside its sandbox.
        const input = { cmd: step.command, sandbox_permissions: "require_escalated", justification: "Run it" };
        return response(id, { type: "function_call", call_id, name: "exec_command", arguments: JSON.stringify(input) });
      }
      case "find":
        return response(id, {
          type: "tool_search_call",
          call_id,
          execution: "client",
          arguments: { query: step.tool },
        });
      case "call":
        return response(id, {
          type: "function_call",
          call_id,
          namespace: `mcp__${step.server}`,
          // Codex renames tools.
          name: step.tool.replaceAll("-", "_"),
          arguments: JSON.stringify(step.input ?? {}),
        });
      case "offer":
        throw new Error("The stub does not know Codex's plan mode.");
    }
  },
};

function response(id: string, item: object, progress: ModelEvent[] = []): ModelEvent[] {
  const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
  return [
    { type: "response.created", response: { id: `resp_${id}` } },
    ...progress,
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id: `resp_${id}`, usage } },
  ];
}
