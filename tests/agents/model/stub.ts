import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import type { Dialect, ModelEvent, Step } from "./dialect";

/** A step may depend on what tools have returned so far. "hold" leaves its request unanswered. A list is sent as it is. */
export type Script = (Step | "hold" | ModelEvent[] | ((toolResults: string[]) => Step))[];

export interface ModelStub {
  url: string;
  /** The conversation's requests, oldest first. */
  requests: { key: string; body: string; toolResults: string[] }[];
}

/**
 * Plays the model on loopback until the test ends: each request of the conversation gets the next step.
 * It is also the agent's proxy, and forwards nothing.
 */
export async function startModelStub(dialect: Dialect<unknown>, steps: Script): Promise<ModelStub> {
  const left = [...steps];
  const requests: ModelStub["requests"] = [];

  function nextReply(toolResults: string[]): ModelEvent[] | "hold" | undefined {
    const step = left.shift();
    if (!step || step === "hold" || Array.isArray(step)) return step;
    const reply = dialect.reply(typeof step === "function" ? step(toolResults) : step, `${steps.length - left.length}`);
    return reply ?? nextReply(toolResults);
  }

  async function answer(request: IncomingMessage, response: ServerResponse) {
    // A request to the proxy has a whole URL here, so it matches no route.
    const [path = ""] = (request.url ?? "").split("?");
    if (request.method !== "POST" || !dialect.route.test(path)) {
      return refuse(response, 404, `The stub does not serve ${request.method} ${path}.`);
    }
    const { headers } = request;
    const key = `${headers["x-api-key"] ?? headers["x-goog-api-key"] ?? headers.authorization ?? ""}`.replace(
      /^Bearer ?/,
      "",
    );
    if (!key) return refuse(response, 401, "The request has no API key.");
    const body = await text(request);
    const parsed: unknown = JSON.parse(body);
    let reply: ModelEvent[] | ModelEvent | "hold" | undefined;
    if (dialect.isConversation(parsed)) {
      const toolResults = dialect.toolResults(parsed);
      requests.push({ key, body, toolResults });
      reply = nextReply(toolResults);
    } else {
      reply = dialect.approval?.(parsed) ?? dialect.reply({ kind: "say", text: "A side request" }, "side");
    }
    if (reply === "hold") return;
    if (!reply) return refuse(response, 400, "The stub has no steps left.");
    return Array.isArray(reply) ? stream(response, reply, dialect.closing) : send(response, 200, reply);
  }

  const server = createServer((request, response) => {
    // Agents retry a 5xx for minutes, but report a 400 at once.
    answer(request, response).catch((error) => refuse(response, 400, `The stub cannot read this request: ${error}`));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

function stream(response: ServerResponse, events: ModelEvent[], closing?: string) {
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of events) {
    response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
  }
  response.end(closing && `${closing}\n\n`);
}

function refuse(response: ServerResponse, status: number, message: string) {
  send(response, status, { error: { message } });
}

function send(response: ServerResponse, status: number, body: object) {
  response.writeHead(status, { "content-type": "application/json" });
  response.end(JSON.stringify(body));
}
