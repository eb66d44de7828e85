// How `jfyi` reaches the model: through a proxy, and with the system's certificates. All is on loopback.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer as createHttpServer } from "node:http";
import { createServer as createHttpsServer } from "node:https";
import { type AddressInfo, connect, createServer, type Server } from "node:net";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { program } from "../agents/programs";
import { createScratch } from "../agents/scratch";
import { environment } from "./standalone";

/** JFYI does not take this name for loopback, so it uses the proxy. */
const HOST = "model.localhost";
const REPLY = { content: [{ type: "text", text: "From the model" }], usage: { input_tokens: 1, output_tokens: 1 } };

async function listen(server: Server): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

/** A SOCKS5 proxy that leads only to `port`, and notes what it was asked for. */
function socksProxy(port: number, requests: string[]): Server {
  return createServer(async (client) => {
    client.on("error", () => client.destroy());
    await once(client, "data");
    client.write(Buffer.from([5, 0]));
    requests.push(String(await once(client, "data")));
    client.write(Buffer.from([5, 0, 0, 1, 127, 0, 0, 1, 0, 0]));
    const model = connect(port, "127.0.0.1").on("error", () => client.destroy());
    client.pipe(model).pipe(client);
  });
}

/** What `warm_agent` answers after one interaction. */
async function brief(home: string, variables: Record<string, string>): Promise<string> {
  const env = { ...environment(home), ...variables, JFYI_ANTHROPIC_API_KEY: "made-up" };
  const args = ["serve", "--transport", "stdio"];
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: program("jfyi"), args, env, stderr: "ignore" }));
  onTestFinished(() => client.close());
  await client.callTool({ name: "record_interaction", arguments: { agent_name: "a", prompt: "p", response: "r" } });
  return JSON.stringify(await client.callTool({ name: "warm_agent", arguments: {} }));
}

test.runIf(process.platform === "linux")("the model is reached through SOCKS, with the system's roots", async () => {
  const home = (await createScratch()).environment.FROND_HOME;
  const folder = join(home, "..");
  const [key, cert] = [join(folder, "key.pem"), join(folder, "cert.pem")];
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${HOST}`;
  const extensions = `-addext subjectAltName=DNS:${HOST} -addext basicConstraints=CA:FALSE`;
  execFileSync("openssl", [...`${request} ${extensions}`.split(" "), "-keyout", key, "-out", cert], { stdio: "pipe" });
  const tls = { key: await readFile(key), cert: await readFile(cert) };
  const model = await listen(createHttpsServer(tls, (_, response) => response.end(JSON.stringify(REPLY))));
  const requests: string[] = [];
  const proxy = await listen(socksProxy(model, requests));
  const viaProxy = { ALL_PROXY: `socks5h://127.0.0.1:${proxy}`, JFYI_ANTHROPIC_BASE_URL: `https://${HOST}:${model}` };

  expect(await brief(home, { ...viaProxy, SSL_CERT_FILE: cert })).toContain("From the model");
  expect(requests).toEqual([expect.stringContaining(HOST)]);
  expect(await brief(home, viaProxy)).toContain("certificate");
});

test.runIf(process.platform === "linux")("plain HTTP reaches the model on a system without certificates", async () => {
  const home = (await createScratch()).environment.FROND_HOME;
  const model = await listen(createHttpServer((_, response) => response.end(JSON.stringify(REPLY))));
  const variables = { SSL_CERT_FILE: "/dev/null", JFYI_ANTHROPIC_BASE_URL: `http://127.0.0.1:${model}` };
  expect(await brief(home, variables)).toContain("From the model");
});
