import { type Dialect, type ModelEvent, pieces } from "./dialect";

interface Request {
  tools?: unknown[];
  contents: { parts: { functionResponse?: { response: unknown } }[] }[];
}

/** The Gemini API, with Gemini CLI's tools. */
export const gemini: Dialect<Request> = {
  route: /^\/v1beta\/models\/[^/]+:streamGenerateContent$/,
  isConversation: (request) => Boolean(request.tools?.length),
  toolResults: (request) =>
    request.contents
      .flatMap((content) => content.parts)
      .flatMap(({ functionResponse }) => (functionResponse ? [JSON.stringify(functionResponse.response)] : [])),
  reply(step) {
    switch (step.kind) {
      case "say":
        return stream(pieces(step.text).map((text) => ({ text })));
      case "read":
        return functionCall("read_file", { file_path: step.path });
      case "edit":
        return functionCall("replace", {
          file_path: step.path,
          instruction: "Replace the line.",
          old_string: step.from,
          new_string: step.to,
        });
      case "run":
        return functionCall("run_shell_command", { command: step.command, description: "Run it" });
      case "find":
        // Gemini shows the model every tool from the start.
        return undefined;
      case "call":
        return functionCall(`mcp_${step.server}_${step.tool}`, step.input ?? {});
      case "offer":
        throw new Error("The stub does not know Gemini's plan mode.");
    }
  },
};

function functionCall(name: string, args: object): ModelEvent[] {
  return stream([{ functionCall: { name, args } }]);
}

/** The model has read `promptTokenCount` tokens. */
export function stream(parts: object[], promptTokenCount = 1): ModelEvent[] {
  return parts.map((part, index) => ({
    candidates: [
      { content: { role: "model", parts: [part] }, finishReason: index === parts.length - 1 ? "STOP" : undefined },
    ],
    usageMetadata: { promptTokenCount, candidatesTokenCount: 1, totalTokenCount: promptTokenCount + 1 },
  }));
}
