// An agent that opens a session only after `authenticate`, and has one method of each kind.
import { createInterface } from "node:readline";

const KEY = "made-up-key";
const lines = createInterface({ input: process.stdin });
const authMethods = [
  { id: "terminal", name: "Terminal", type: "terminal", args: ["login"] },
  { id: "openai", name: "Terminal in meta", _meta: { type: "terminal", args: ["login"] } },
  { id: "api-key", name: "Stored key", _meta: { "api-key": {} } },
  { id: "gemini-api-key", name: "Held key", _meta: { "api-key": {} } },
  { id: "browser", name: "Browser", description: "Waits for ever" },
];
let signedIn = false;

function answer({ method, params }) {
  if (method === "initialize") {
    const offered = params.clientCapabilities.auth.terminal ? authMethods : [];
    return { result: { protocolVersion: 1, agentCapabilities: {}, authMethods: offered } };
  }
  if (method === "authenticate") {
    if (params.methodId === "browser") return undefined;
    const sent = params._meta["api-key"];
    const key = params.methodId === "api-key" ? sent.apiKey : sent;
    signedIn = key === KEY;
    return signedIn ? { result: {} } : { error: { code: -32000, message: `${key} is wrong` } };
  }
  if (!signedIn) return { error: { code: -32000, message: "Authentication required" } };
  return { result: method === "session/new" ? { sessionId: "one" } : { stopReason: "end_turn" } };
}

if (process.argv.includes("login")) {
  process.stdout.write(process.stdin.isTTY ? "\x1b[32mCode:\x1b[0m " : "This is no terminal.");
  lines.on("line", (code) => process.exit(code === "1234" ? 0 : 3));
} else {
  lines.on("line", (line) => {
    const request = JSON.parse(line);
    const reply = answer(request);
    if (reply) console.log(JSON.stringify({ jsonrpc: "2.0", id: request.id, ...reply }));
  });
}
