// An ACP agent that answers each prompt at once, and first appends the time of its arrival to the file in its argument.

import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const RESULTS = {
  initialize: { protocolVersion: 1, agentCapabilities: {} },
  "session/new": { sessionId: "stopwatch" },
  "session/prompt": { stopReason: "end_turn" },
};

for await (const line of createInterface(process.stdin)) {
  const arrived = performance.timeOrigin + performance.now();
  const { id, method } = JSON.parse(line);
  if (method === "session/prompt") appendFileSync(process.argv[2], `${arrived}\n`);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: RESULTS[method] ?? {} }));
}
