import { type Dialect, type ModelEvent, pieces } from "./dialect";

interface Request {
  tools?: unknown[];
  messages: { content: string | { type: string; content?: unknown }[] }[];
}

const HARMLESS = {
  type: "message",
  role: "assistant",
  content: [{ type: "text", text: "<severity>0</severity>" }],
  stop_reason: "end_turn",
  usage: { input_tokens: 1, output_tokens: 1 },
};

/** The Anthropic Messages API, with Claude Code's tools. */
export const anthropic: Dialect<Request> = {
  route: /^\/v1\/messages$/,
  isConversation: (request) => Boolean(request.tools?.length),
  toolResults: (request) =>
    request.messages
      .flatMap(({ content }) => (typeof content === "string" ? [] : content))
      .filter((block) => block.type === "tool_result")
      .map((block) => JSON.stringify(block.content)),
  // Only commands pass, so that a tool of Frond's that came before the reviewer would fail its test.
  approval: (request) => (/Bash.*<severity>/.test(JSON.stringify(request.messages)) ? HARMLESS : undefined),
  reply(step, id) {
    switch (step.kind) {
      case "say":
        return say(id, step.text);
      case "read":
        return toolUse(id, "Read", { file_path: step.path });
      case "edit":
        return toolUse(id, "Edit", { file_path: step.path, old_string: step.from, new_string: step.to });
      case "run":
        return toolUse(id, "Bash", { command: step.command, description: "Run it" });
      case "find":
        return toolUse(id, "ToolSearch", { query: `select:mcp__${step.server}__${step.tool}`, max_results: 1 });
      case "call":
        return toolUse(id, `mcp__${step.server}__${step.tool}`, step.input ?? {});
      case "offer":
        return toolUse(id, "ExitPlanMode", { plan: step.plan });
    }
  },
};

function say(id: string, whole: string): ModelEvent[] {
  const deltas = pieces(whole).map((text) => ({ type: "text_delta", text }));
  return message(id, { type: "text", text: "" }, deltas, "end_turn");
}

function toolUse(id: string, name: string, input: object): ModelEvent[] {
  const delta = { type: "input_json_delta", partial_json: JSON.stringify(input) };
  return message(id, { type: "tool_use", id: `toolu_${id}`, name, input: {} }, [delta], "tool_use");
}

function message(id: string, block: object, deltas: object[], stopReason: string): ModelEvent[] {
  const usage = { input_tokens: 1, output_tokens: 1 };
  return [
    {
      type: "message_start",
      message: { id: `msg_${id}`, type: "message", role: "assistant", model: "stub", content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block: block },
    ...deltas.map((delta) => ({ type: "content_block_delta", index: 0, delta })),
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: stopReason }, usage },
    { type: "message_stop" },
  ];
}
