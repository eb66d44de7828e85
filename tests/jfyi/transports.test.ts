// The official TypeScript SDK as a client of `jfyi serve`, on each transport.

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ResourceUpdatedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { describe, expect, onTestFinished, test } from "vitest";
import { program } from "../agents/programs";
import { createScratch } from "../agents/scratch";
import { environment, type Standalone, serve } from "./standalone";

const bearer = (token: string) => ({ requestInit: { headers: { authorization: `Bearer ${token}` } } });

const transports = {
  stdio: (_: Standalone, home: string) =>
    new StdioClientTransport({
      command: program("jfyi"),
      args: ["serve", "--transport", "stdio"],
      env: environment(home),
    }),
  http: ({ url, agent }: Standalone) => new StreamableHTTPClientTransport(new URL(`${url}/mcp`), bearer(agent)),
  sse: ({ url, agent }: Standalone) => new SSEClientTransport(new URL(`${url}/mcp/sse`), bearer(agent)),
  bridge: ({ url, agent }: Standalone) =>
    new StdioClientTransport({
      command: program("jfyi"),
      args: ["bridge"],
      env: { JFYI_BRIDGE_URL: `${url}/mcp`, JFYI_BRIDGE_TOKEN: agent },
    }),
};

const EXCHANGE = { agent_name: "sdk", prompt: "Fix it", response: "Fixed" };
const uriOf = (session: string) => `jfyi://sessions/${session}/telemetry`;

describe.for(Object.entries(transports))("%s", ([, transport]) => {
  async function connect() {
    const home = (await createScratch()).environment.FROND_HOME;
    const jfyi = await serve(home);
    const client = new Client({ name: "test", version: "1" });
    await client.connect(transport(jfyi, home));
    onTestFinished(() => client.close());
    const call = (name: string, args: Record<string, unknown>) => client.callTool({ name, arguments: args });
    const telemetry = async (session: string) => {
      const [content] = (await client.readResource({ uri: uriOf(session) })).contents;
      return content && "text" in content ? JSON.parse(content.text) : content;
    };
    return { home, jfyi, client, call, telemetry };
  }

  test("lists and calls tools, names bad arguments and reads telemetry", async () => {
    const { jfyi, client, call, telemetry } = await connect();
    const containing = (text: string) => ({ content: [{ type: "text", text: expect.stringContaining(text) }] });
    await jfyi.request("POST", "/profile/rules", { text: "Be brief" });

    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toEqual(["discover_tools", "record_interaction", "get_developer_profile"]);
    expect(await call("get_developer_profile", {})).toMatchObject(containing("- Be brief"));
    await call("discover_tools", { tool_name: "add_profile_note", arguments: { text: "Likes\ntabs" } });
    expect(await jfyi.get("/profile/notes")).toMatchObject([{ text: "Likes\ntabs" }]);
    const callUntyped = (name: string, args: unknown) => call(name, args as Record<string, unknown>);
    expect(await callUntyped("get_developer_profile", null)).toMatchObject(containing("- Be brief"));
    expect(await callUntyped("discover_tools", '{"tool_name": "warm_agent"}')).toMatchObject(containing("schema"));

    const corrected = { ...EXCHANGE, session_id: "s", was_corrected: true, correction_latency_s: 30 };
    expect(await call("record_interaction", { ...corrected, num_edits: 2 })).toMatchObject(
      containing("friction_score: 0.81"),
    );
    expect(await call("record_interaction", { ...corrected, num_edits: -1 })).toMatchObject({
      isError: true,
      ...containing("`num_edits`"),
    });
    expect(await call("nothing", {})).toMatchObject({ isError: true, ...containing("no tool `nothing`") });

    expect((await client.listResourceTemplates()).resourceTemplates).toMatchObject([
      { uriTemplate: uriOf("{session_id}") },
    ]);
    expect(await telemetry("current")).toMatchObject({ session_id: "s", alignment_score: 0, window_interactions: 1 });
    await expect(client.readResource({ uri: "jfyi://other" })).rejects.toMatchObject({ code: -32002 });
    await expect(client.subscribeResource({ uri: "jfyi://other" })).rejects.toMatchObject({ code: -32002 });
  });

  test("a subscriber hears of its own changes and of another process's, until it unsubscribes", async () => {
    const { home, client, call, telemetry } = await connect();
    const other = await serve(home);
    const updated: string[] = [];
    client.setNotificationHandler(ResourceUpdatedNotificationSchema, ({ params }) => void updated.push(params.uri));
    const expectUpdates = async (...sessions: string[]) => {
      await expect.poll(() => updated).toEqual(sessions.map(uriOf));
      updated.length = 0;
    };
    expect(client.getServerCapabilities()?.resources).toEqual({ subscribe: true });
    for (const session of ["a", "current", "quiet"]) await client.subscribeResource({ uri: uriOf(session) });

    await call("record_interaction", { ...EXCHANGE, session_id: "a" });
    await expectUpdates("a", "current");
    const { id } = (await other.request("POST", "/interactions", { ...EXCHANGE, session_id: "b" })) as { id: number };
    await expectUpdates("current");
    await other.request("PUT", `/interactions/${id}`, { was_corrected: true, correction_reason: "Too long" });
    await expectUpdates("current");
    expect(await telemetry("current")).toMatchObject({ session_id: "b", corrective_hints: ["Too long"] });

    await client.unsubscribeResource({ uri: uriOf("a") });
    await other.request("POST", "/interactions", { ...EXCHANGE, session_id: "a" });
    await expectUpdates("current");
  });
});

test.for(["http", "sse"] as const)("%s refuses a client without a valid token", async (name) => {
  const jfyi = await serve((await createScratch()).environment.FROND_HOME);
  const client = new Client({ name: "test", version: "1" });
  onTestFinished(() => client.close());
  await expect(client.connect(transports[name]({ ...jfyi, agent: "made-up" }))).rejects.toMatchObject({ code: 401 });
});
