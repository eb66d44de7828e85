// An agent whose one command prints 800 cumulative updates that grow to 1.5 MB, and then 35,000 more
// lines at once. It makes the file `flooded`, and repeats the last update until it is cancelled.
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const LINE = `\u001b[31mred\u001b[0m <line of output> ${".".repeat(45)}\n`;
let cancelled = false;

const send = (message) =>
  new Promise((done) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`, done));

async function print(text) {
  const content = [{ type: "content", content: { type: "text", text } }];
  const update = { sessionUpdate: "tool_call_update", toolCallId: "a", content };
  await send({ method: "session/update", params: { sessionId: "s", update } });
  // Lets a cancel be read.
  await new Promise(setImmediate);
}

const methods = {
  initialize: () => ({ protocolVersion: 1 }),
  "session/new": () => ({ sessionId: "s" }),
  "session/cancel"() {
    cancelled = true;
  },
  async "session/prompt"() {
    // Slowly at first. Even growth would send 600 MB, which is too much for a debug build.
    for (let round = 1; round <= 800; round++) await print(LINE.repeat(round + 19_200 * (round / 800) ** 24));
    const whole = LINE.repeat(20_000) + "more\n".repeat(35_000);
    await print(whole);
    writeFileSync("flooded", "");
    while (!cancelled) await print(whole);
    return { stopReason: "cancelled" };
  },
};

createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method } = JSON.parse(line);
  const result = await methods[method]();
  if (id !== undefined) send({ id, result });
});
