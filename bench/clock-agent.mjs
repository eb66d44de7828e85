// An ACP agent whose reply is the time at which it wrote each piece, at 4,000 characters a second.
import { createInterface } from "node:readline";

const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const results = { initialize: { protocolVersion: 1, agentCapabilities: {} }, "session/new": { sessionId: "clock" } };

for await (const line of createInterface(process.stdin)) {
  const { id, method } = JSON.parse(line);
  if (method in results) send({ id, result: results[method] });
  if (method !== "session/prompt") continue;
  let count = 0;
  setInterval(() => {
    const content = { type: "text", text: `at t${Date.now()} ${++count % 20 === 0 ? "\n\n" : "or"}` };
    send({ method: "session/update", params: { sessionId: "clock", update: { sessionUpdate: "agent_message_chunk", content } } });
  }, 5).unref();
}
