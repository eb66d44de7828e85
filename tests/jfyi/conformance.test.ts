// The scenarios of the MCP conformance suite that apply to any server.

import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { createScratch } from "../agents/scratch";
import { type Standalone, serve } from "./standalone";

const SUITE = resolve(import.meta.dirname, "../../node_modules/@modelcontextprotocol/conformance/dist/index.js");

/** The suite cannot send a token. This adds one, and leaves every other header as it was sent. */
async function withToken({ url, agent }: Standalone): Promise<string> {
  const proxy = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${agent}` };
    const upstream = request(url, { path: incoming.url, method: incoming.method, headers }, (reply) => {
      reply.pipe(outgoing.writeHead(reply.statusCode ?? 502, reply.headers));
    });
    incoming.pipe(upstream).on("error", (error) => outgoing.destroy(error));
    outgoing.on("close", () => upstream.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close().closeAllConnections());
  return `http://127.0.0.1:${(proxy.address() as AddressInfo).port}/mcp`;
}

test.for(["server-initialize", "ping", "tools-list", "resources-list", "dns-rebinding-protection"])(
  "%s",
  async (scenario) => {
    const { project, environment } = await createScratch();
    const url = await withToken(await serve(environment.FROND_HOME));
    const args = [
      "--import",
      resolve(import.meta.dirname, "node-20.mjs"),
      SUITE,
      "server",
      "--url",
      url,
      "--scenario",
      scenario,
    ];
    const { stdout } = await promisify(execFile)(process.execPath, args, {
      cwd: project,
      env: environment,
      timeout: 60_000,
    });
    expect(stdout).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/);
  },
);
