import { expect, test } from "vitest";
import { launch } from "../support/browser";
import { KEYS } from "../support/locator";

const options = [
  { optionId: "always", name: "Always allow", kind: "allow_always" },
  { optionId: "once", name: "Allow", kind: "allow_once" },
  { optionId: "no", name: "Reject", kind: "reject_once" },
];

const request = (toolCall: object) => ({
  request: "session/request_permission",
  params: { toolCall, options },
  as: "answer",
});

test("a shortcut answers a permission request from the composer, and typing does not", async () => {
  const call = (toolCallId: string) => ({
    toolCallId,
    title: "Run",
    kind: "execute",
    rawInput: { command: "make pump" },
  });
  const steps = [request(call("a")), { say: "First {{answer}}" }, request(call("b")), { say: "Second {{answer}}" }];
  const app = await launch({ turns: [{ steps }] });
  await app.say("Build.");
  const card = app.get("article", "Permission request");
  await card.shows("make pump");
  await card.get("button", "Allow").shows("Ctrl 1");
  await app.write("123");
  expect(await app.composer.value()).toBe("123");

  await app.press(KEYS.control, "3");
  await app.transcript.shows('"optionId":"no"');
  await card.appears();
  await app.press(KEYS.control, "1");
  await app.replied('"optionId":"once"');
  expect(await app.composer.evaluate((composer) => composer === document.activeElement)).toBe(true);
});

test("a form shows the engine's objection, sends each kind of answer, and shrinks to a line", async () => {
  const named = (...names: string[]) => names.map((title) => ({ const: title.toLowerCase(), title }));
  const properties = {
    bed: { type: "string", title: "Bed", oneOf: named("North", "South") },
    crops: { type: "array", title: "Crops", items: { anyOf: named("Kale", "Leek") } },
    litres: { type: "integer", title: "Litres", minimum: 1 },
    night: { type: "boolean", title: "At night" },
    note: { type: "string", title: "Note" },
  };
  const params = { mode: "form", message: "What to water?", requestedSchema: { properties, required: ["bed"] } };
  const steps = [{ request: "elicitation/create", params, as: "answer" }, { say: "`{{answer}}`" }];
  const app = await launch({ turns: [{ steps }] });
  await app.say("Water.");
  const form = app.get("form", "Question");
  await form.shows("Scripted asks");
  await app.click("Submit");
  await form.get("alert").shows("Bed needs an answer.");
  expect(await form.get("radio", "North").attribute("aria-invalid")).toBe("true");

  await form.get("radio", "South").click();
  for (const name of ["Kale", "Leek", "At night"]) await form.get("checkbox", name).click();
  await form.get("textbox", "Litres").type("4");
  await form.get("textbox", "Note").type(`gently${KEYS.enter}`);
  await app.replied('"action":"accept"');
  expect(JSON.parse(/\{"action.*\}/.exec(await app.transcript.text())?.[0] ?? "").content).toEqual({
    bed: "south",
    crops: ["kale", "leek"],
    litres: 4,
    night: true,
    note: "gently",
  });
  await app.get("article", "Question").shows("Bed: South");
});

/** An agent that does not wait for its requests, which a script cannot be. It says each answer that it gets. */
function eagerAgent(messages: object[]) {
  const source = `
    const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
    let prompt;
    require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
      const { id, method, result } = JSON.parse(line);
      if (method === "initialize") send({ id, result: { protocolVersion: 1 } });
      if (method === "session/new") send({ id, result: { sessionId: "s" } });
      if (method === "session/prompt") { prompt = id; ${JSON.stringify(messages)}.forEach(send); }
      if (method === "session/cancel") send({ id: prompt, result: { stopReason: "cancelled" } });
      if (result) {
        const content = { type: "text", text: "Request " + id + " was " + result.outcome.outcome + ". " };
        send({ method: "session/update", params: { sessionId: "s", update: { sessionUpdate: "agent_message_chunk", content } } });
      }
    });`;
  return { Scripted: { command: process.execPath, args: ["-e", source] } };
}

test("a diff joins its request in either order; Stop cancels both, and a stale Allow does nothing", async () => {
  const asking = (id: string) => ({
    id,
    method: "session/request_permission",
    params: { sessionId: "s", toolCall: { toolCallId: id, title: `Edit ${id}` }, options },
  });
  const diff = (id: string, sessionUpdate: string) => {
    const content = [{ type: "diff", path: `${id}.txt`, oldText: "dry\n", newText: `wet ${id}\n` }];
    const update = { sessionUpdate, toolCallId: id, title: `Edit ${id}`, kind: "edit", content };
    return { method: "session/update", params: { sessionId: "s", update } };
  };
  const agents = eagerAgent([diff("a", "tool_call"), asking("a"), asking("b"), diff("b", "tool_call_update")]);
  const app = await launch({ turns: [], agents });
  await app.say("Edit.");
  const cards = () =>
    app.transcript.evaluate((log) => [...log.querySelectorAll("article")].map((card) => card.innerText));
  await expect
    .poll(cards, { timeout: 15_000 })
    .toEqual([expect.stringContaining("wet a"), expect.stringContaining("wet b")]);

  await app.press(KEYS.escape);
  await app.replied("Request a was cancelled.");
  await app.press(KEYS.control, "1");
  await app.transcript.shows("Request b was cancelled.");
  expect(await cards()).toEqual([]);
  expect((await app.transcript.text()).match(/Request . was/g)).toHaveLength(2);
  expect(await app.get("alert").count()).toBe(0);
});
