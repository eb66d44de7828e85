// `frond serve` as anyone who can reach its port meets it.

import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, stat } from "node:fs/promises";
import { type IncomingMessage, request } from "node:http";
import { request as secureRequest } from "node:https";
import { connect, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { FROND } from "../support/app";
import { startServer } from "../support/serve";
import { signIn, socketTo } from "../support/socket-client";
import { freePort } from "../support/webdriver";

async function scratch() {
  const home = await mkdtemp(join(tmpdir(), "frond-serve-"));
  onTestFinished(() => rm(home, { recursive: true, maxRetries: 10 }));
  const env = { HOME: home, FROND_HOME: join(home, "frond"), PATH: "/usr/bin:/bin", SHELL: "/bin/sh" };
  const frond = (...args: string[]) => promisify(execFile)(FROND, args, { env });
  async function serve(...args: string[]) {
    const server = await startServer(FROND, env, ["--port=0", ...args]);
    onTestFinished(server.kill);
    return server;
  }
  return { home, env, frond, serve };
}

type Call = { headers?: Record<string, string>; body?: string; ca?: string };

function call(url: URL, path: string, { headers, body, ca }: Call = {}) {
  const options = { path, headers, ca, method: body === undefined ? "GET" : "POST", agent: false };
  const sent = (url.protocol === "https:" ? secureRequest : request)(url.origin, options).end(body);
  return new Promise<{ status?: number; headers: IncomingMessage["headers"]; body: string }>((resolve, reject) => {
    sent.on("error", reject);
    sent.on("upgrade", ({ headers }, socket) => resolve({ status: socket.destroy() && 101, headers, body: "" }));
    sent.on("response", async (it) => resolve({ status: it.statusCode, headers: it.headers, body: await text(it) }));
  });
}

const UPGRADE = {
  connection: "upgrade",
  upgrade: "websocket",
  "sec-websocket-version": "13",
  "sec-websocket-key": "MDEyMzQ1Njc4OWFiY2RlZg==",
};

const signInAt = (url: URL, link: URL, more: Call = {}) =>
  call(url, "/sign-in", {
    ...more,
    headers: { origin: link.origin, "content-type": "application/json", ...more.headers },
    body: JSON.stringify({ link: link.hash.split("=")[1], name: "Test" }),
  });

test("the socket opens only with a device's cookie and key, from Frond's own page and name", async () => {
  const { serve, env } = await scratch();
  const { url } = await serve();
  const first = await signInAt(url, url);
  const [cookie = "", ...attributes] = first.headers["set-cookie"]?.[0]?.split("; ") ?? [];
  expect(attributes).toEqual(expect.arrayContaining(["HttpOnly", "SameSite=Strict"]));
  expect((await signInAt(url, url)).status).toBe(401);

  const good = { ...UPGRADE, origin: url.origin, cookie, "sec-websocket-protocol": `frond, ${first.body}` };
  const open = async (change: object) => {
    const headers = Object.fromEntries(Object.entries({ ...good, ...change }).filter(([, value]) => value));
    return (await call(url, "/socket", { headers })).status;
  };
  const made = execFileSync(FROND.replace(/frond$/, "jfyi"), ["token", "--scope", "owner"], { env, encoding: "utf8" });
  const token = /\S{40,}/.exec(made)?.[0];
  expect({
    good: await open({}),
    tunnel: await open({ host: "localhost:9", origin: "http://localhost:9" }),
    noCookie: await open({ cookie: "" }),
    noKey: await open({ "sec-websocket-protocol": "frond" }),
    jfyi: await open({
      cookie: cookie.replace(/=.*/, `=${token}`),
      authorization: `Bearer ${token}`,
      "sec-websocket-protocol": `frond, ${token}`,
    }),
    noOrigin: await open({ origin: "" }),
    otherPort: await open({ origin: "http://127.0.0.1:9" }),
    otherSite: await open({ origin: "null" }),
    rebound: await open({ host: `evil.example:${url.port}`, origin: `http://evil.example:${url.port}` }),
  }).toEqual({
    good: 101,
    tunnel: 101,
    noCookie: 401,
    noKey: 401,
    jfyi: 401,
    noOrigin: 403,
    otherPort: 403,
    otherSite: 403,
    rebound: 403,
  });

  const devices = join(env.FROND_HOME, "web/devices.json");
  const stored = await readFile(devices, "utf8");
  expect([
    stored.includes(first.body),
    stored.includes(cookie.split("=")[1] ?? ""),
    (await stat(devices)).mode & 0o77,
  ]).toEqual([false, false, 0]);
});

test("every route checks Host and Origin, and has the window's content policy", async () => {
  const { url } = await (await scratch()).serve();
  const own = JSON.parse(await readFile("tauri.conf.json", "utf8")).app.security.csp.replace(
    /connect-src [^;]*/,
    "connect-src 'self'",
  );
  for (const path of ["/", "/sessions/1", "/icon.png", "/sign-in", "/signed-in", "/socket", "/none"]) {
    for (const headers of [
      { host: "evil.example" },
      { host: "evil.example@localhost" },
      { origin: "http://evil.example" },
    ] as Call["headers"][]) {
      for (const body of [undefined, ""]) expect((await call(url, path, { headers, body })).status, path).toBe(403);
    }
    expect((await call(url, path)).headers["content-security-policy"]).toBe(`${own}; frame-ancestors 'none'`);
  }
  for (const path of ["/mcp", "/api/profile/rules", "/../frond.db", "/assets/%2e%2e/x"])
    expect((await call(url, path)).status).toBe(404);
});

test("another address needs TLS or a proxy, and then has secure cookies", async () => {
  const { serve, home } = await scratch();
  // The address is refused before anything listens on it.
  await expect(serve("--host=0.0.0.0")).rejects.toThrow("needs TLS (--cert and --key)");
  await expect(serve("--public-url=http://barn.example")).rejects.toThrow("must be like https://");

  const [cert, key] = [join(home, "cert.pem"), join(home, "key.pem")];
  const subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1"];
  execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-out", cert, "-keyout", key, ...subject], {
    stdio: "pipe",
  });
  await expect(serve("--cert", key, "--key", key)).rejects.toThrow("key.pem");
  const { url } = await serve("--cert", cert, "--key", key);
  const secure = await signInAt(url, url, { ca: await readFile(cert, "utf8") });
  expect([url.protocol, secure.headers["set-cookie"]?.[0]]).toEqual(["https:", expect.stringMatching(/; Secure$/)]);
});

test("behind a proxy the link has its address, whichever Host the proxy sends", async () => {
  const { env, frond } = await scratch();
  const port = await freePort();
  const server = await startServer(FROND, env, [`--port=${port}`, "--public-url=https://barn.example/"]);
  onTestFinished(server.kill);
  const own = new URL(`http://127.0.0.1:${port}`);
  const second = new URL((await frond("serve")).stdout);
  expect([server.url.origin, second.origin]).toEqual(["https://barn.example", "https://barn.example"]);
  expect(
    (await signInAt(own, server.url, { headers: { host: "barn.example", origin: "http://barn.example" } })).status,
  ).toBe(403);
  expect((await signInAt(own, server.url, { headers: { host: "barn.example" } })).status).toBe(200);
  expect((await signInAt(own, second)).headers["set-cookie"]?.[0]).toContain("Secure");
});

test("strangers meet limits, and cannot lock the user out", async () => {
  const { url } = await (await scratch()).serve();
  const wrong = new URL("#sign-in=0", url);
  const statuses = [];
  for (let count = 0; count < 21; count++) statuses.push((await signInAt(url, wrong)).status);
  expect(statuses.slice(-2)).toEqual([401, 429]);
  expect((await call(url, "/signed-in", { headers: { origin: url.origin }, body: "x".repeat(5000) })).status).toBe(413);

  const idle: Socket[] = [];
  onTestFinished(() => void idle.map((socket) => socket.destroy()));
  while (idle.length < 140) {
    const socket = connect(Number(url.port), "127.0.0.1").resume();
    idle.push(socket);
    await once(socket, "connect");
  }
  await expect.poll(() => idle.filter((socket) => socket.closed).length).toBeGreaterThanOrEqual(12);
  expect(idle.at(-1)?.closed).toBe(false);

  const client = await socketTo(url, await signIn(url), "one");
  expect(await client.ask({ type: "listProjects" })).toEqual([]);
  client.socket.send("x".repeat((32 << 20) + 1));
  await once(
    client.socket.on("error", () => {}),
    "close",
  ).catch(() => {});
  expect(await (await socketTo(url, client.secrets, "one")).ask({ type: "listProjects" })).toEqual([]);
});

test("a request that is sent again takes effect once, and a client that does not acknowledge is sent no more", async () => {
  const { serve, home } = await scratch();
  const { url } = await serve();
  const secrets = await signIn(url);
  const [first, stalled] = [await socketTo(url, secrets, "one"), await socketTo(url, secrets, "stalled", false)];
  const { project } = await first.ask({ type: "openWorkspace", dir: home });
  const create = { type: "createTask", project: project.id, text: { title: "Drain", description: "" } };
  const id = await first.ask(create, 77);

  const again = await socketTo(url, secrets, "one");
  expect([again.resumed, await again.ask(create, 77)]).toEqual([true, id]);
  await expect.poll(() => first.socket.readyState).toBe(first.socket.CLOSED);

  for (let count = 0; count < 20; count++) {
    const before = again.batches.length;
    expect(await again.ask(create)).not.toBe(id);
    await expect.poll(() => again.batches.length, { interval: 5 }).toBeGreaterThan(before);
  }
  expect(stalled.batches).toHaveLength(8);
  stalled.socket.send(JSON.stringify({ type: "acknowledge", batches: 8 }));
  await expect.poll(() => stalled.batches.at(8)).toContainEqual({ type: "changed", topic: "lineage" });
});
