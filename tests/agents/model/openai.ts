import { type Dialect, type ModelEvent, pieces } from "./dialect";

interface Request {
  text?: { format?: unknown };
  input: { type?: string; output?: unknown }[];
}

/** The OpenAI Responses API. Codex's usual model calls its tools from JavaScript, through the one tool `exec`. */
export const openai: Dialect<Request> = {
  route: /^\/v1\/responses$/,
  // The requests for a title and for the review of a call ask for structured output.
  isConversation: (request) => !request.text?.format,
  toolResults: (request) =>
    request.input.filter((item) => item.type?.endsWith("_call_output")).map((item) => JSON.stringify(item.output)),
  approval: (request) =>
    JSON.stringify(request.text).includes('"outcome"') ? message("review", '{"outcome":"allow"}') : undefined,
  reply(step, id) {
    switch (step.kind) {
      case "say":
        return message(id, step.text);
      case "read":
      case "find":
        // Codex patches a file without having read it, and its scripts can call any tool.
        return undefined;
      case "edit": {
        const patch = `*** Begin Patch\n*** Update File: ${step.path}\n@@\n-${step.from}\n+${step.to}\n*** End Patch\n`;
        return toolCall(id, "apply_patch", patch);
      }
      case "run":
        // Codex asks only for a command that is to run outside its sandbox.
        return toolCall(id, "exec_command", {
          cmd: step.command,
          ...(!step.plain && { sandbox_permissions: "require_escalated", justification: "Run it" }),
        });
      case "call":
        return toolCall(id, `mcp__${step.server}__${step.tool.replaceAll("-", "_")}`, step.input ?? {});
      case "offer":
        throw new Error("The stub does not know Codex's plan mode.");
    }
  },
};

function message(id: string, text: string): ModelEvent[] {
  const item = { type: "message", id: `msg_${id}`, role: "assistant" };
  return response(id, { ...item, content: [{ type: "output_text", text }] }, [
    { type: "response.output_item.added", item: { ...item, content: [] } },
    ...pieces(text).map((delta) => ({ type: "response.output_text.delta", item_id: item.id, delta })),
  ]);
}

function toolCall(id: string, tool: string, argument: object | string): ModelEvent[] {
  const input = `text(await tools.${tool}(${JSON.stringify(argument)}));`;
  return response(id, { type: "custom_tool_call", call_id: `call_${id}`, name: "exec", input });
}

function response(id: string, item: object, progress: ModelEvent[] = []): ModelEvent[] {
  const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
  return [
    { type: "response.created", response: { id: `resp_${id}` } },
    ...progress,
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id: `resp_${id}`, usage } },
  ];
}
