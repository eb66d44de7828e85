import { type Dialect, type ModelEvent, pieces, type Step } from "./dialect";

interface Request {
  tools?: { function: { name: string } }[];
  messages: { role: string; content: unknown }[];
}

/** The tool that an agent has for a step, and its input. Undefined when it has no use for the step. */
type Tools = (step: Exclude<Step, { kind: "say" }>) => [name: string, input: object] | undefined;

/** After a turn Qwen asks, with tools, what to remember and what the user might type next. */
const AFTERTHOUGHT = /Managed memory has TWO directories|\[SUGGESTION MODE/;
/** The one tool of Qwen's automatic reviewer. */
const VERDICT = "respond_in_schema";

const isReview = (request: Request) => request.tools?.[0]?.function.name === VERDICT;

export const opencode = chatCompletions((step) => {
  switch (step.kind) {
    case "read":
      return ["read", { filePath: step.path }];
    case "edit":
      return ["edit", { filePath: step.path, oldString: step.from, newString: step.to }];
    case "run":
      return ["bash", { command: step.command, description: "Run it" }];
    case "find":
      // OpenCode shows the model every tool from the start.
      return undefined;
    case "call":
      return [`${step.server}_${step.tool}`, step.input ?? {}];
    case "offer":
      throw new Error("The stub does not know OpenCode's plan mode.");
  }
});

export const qwen = chatCompletions((step) => {
  switch (step.kind) {
    case "read":
      return ["read_file", { file_path: step.path }];
    case "edit":
      return ["edit", { file_path: step.path, old_string: step.from, new_string: step.to }];
    case "run":
      return ["run_shell_command", { command: step.command, description: "Run it", is_background: false }];
    case "find":
      return ["tool_search", { query: `select:mcp__${step.server}__${step.tool}` }];
    case "call":
      return ["tool_call", { name: `mcp__${step.server}__${step.tool}`, arguments: step.input ?? {} }];
    case "offer":
      throw new Error("The stub does not know Qwen's plan mode.");
  }
});

/** The OpenAI Chat Completions API, with one agent's tools. */
function chatCompletions(tools: Tools): Dialect<Request> {
  return {
    route: /^\/v1\/chat\/completions$/,
    closing: "data: [DONE]",
    isConversation: (request) =>
      Boolean(request.tools?.length) &&
      !isReview(request) &&
      !AFTERTHOUGHT.test(JSON.stringify(request.messages.at(-1))),
    approval: (request) => (isReview(request) ? toolCall("review", VERDICT, { shouldBlock: false }) : undefined),
    toolResults: (request) =>
      request.messages.filter(({ role }) => role === "tool").map(({ content }) => JSON.stringify(content)),
    reply(step, id) {
      if (step.kind === "say") {
        return completion(
          id,
          pieces(step.text).map((content) => ({ content })),
          "stop",
        );
      }
      const tool = tools(step);
      return tool && toolCall(id, ...tool);
    },
  };
}

function toolCall(id: string, name: string, input: object): ModelEvent[] {
  const call = { index: 0, id: `call_${id}`, type: "function", function: { name, arguments: JSON.stringify(input) } };
  return completion(id, [{ tool_calls: [call] }], "tool_calls");
}

function completion(id: string, deltas: object[], finishReason: string): ModelEvent[] {
  const chunk = (delta: object, finish_reason: string | null) => ({
    id: `chatcmpl_${id}`,
    object: "chat.completion.chunk",
    model: "stub",
    choices: [{ index: 0, delta, finish_reason }],
  });
  return [
    ...deltas.map((delta) => chunk({ role: "assistant", ...delta }, null)),
    { ...chunk({}, finishReason), usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 } },
  ];
}
