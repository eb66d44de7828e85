// An agent that refuses to load a session with the error in ~/refusal, until it is signed in.
// Its reply says how its session was opened.
import { existsSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const refusal = `${process.env.HOME}/refusal`;
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
let signedIn = "";
let opened = "new";

const answers = {
  initialize() {
    const authMethods = [{ id: "oauth-personal" }, { id: "gemini-api-key" }];
    const agentCapabilities = { loadSession: true, sessionCapabilities: { list: {} } };
    return { result: { protocolVersion: 1, agentInfo: { name: "gemini-cli", version: "1" }, agentCapabilities, authMethods } };
  },
  authenticate({ methodId }) {
    signedIn = ` with ${methodId}`;
    return { result: {} };
  },
  "session/new": () => ({ result: { sessionId: "one" } }),
  "session/list"({ cursor }) {
    const sessions = existsSync(`${process.env.HOME}/deleted`) ? [] : [{ sessionId: "one" }];
    return { result: cursor ? { sessions } : { sessions: [], nextCursor: "next" } };
  },
  "session/load"() {
    if (!signedIn && existsSync(refusal)) return { error: JSON.parse(readFileSync(refusal, "utf8")) };
    opened = `loaded${signedIn}`;
    return { result: {} };
  },
  "session/prompt"({ prompt }) {
    const text = JSON.stringify(prompt).includes("<frond-recap>") ? `${opened}, with a recap` : opened;
    const update = { sessionUpdate: "agent_message_chunk", content: { type: "text", text } };
    send({ method: "session/update", params: { sessionId: "one", update } });
    return { result: { stopReason: "end_turn" } };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  send({ id, ...answers[method](params) });
}
