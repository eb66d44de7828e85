import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
export type ElementHandle = { [ELEMENT]: string };

/** Sends a command of one WebDriver session. With a body it is a POST. */
export type Send = <Value = unknown>(path: string, body?: object) => Promise<Value>;

const DEADLINE_MS = 30_000;

/** Retries until `attempt` stops throwing. At the deadline it throws the last error. */
export async function eventually<Value>(attempt: () => Value | Promise<Value>): Promise<Value> {
  for (const deadline = performance.now() + DEADLINE_MS; ; await sleep(50)) {
    try {
      return await attempt();
    } catch (failure) {
      if (performance.now() > deadline) throw failure;
    }
  }
}

/** Starts WebKitWebDriver on a display of its own. The programs that it opens inherit `environment`. */
export async function startDriver(environment: Record<string, string>) {
  const screen = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  await once(screen, "spawn");
  const display = (await text(screen.stdout)).trim();

  const port = await freePort();
  const driver = spawn("WebKitWebDriver", [`--port=${port}`, "--host=127.0.0.1"], {
    env: {
      ...environment,
      DISPLAY: `:${display}`,
      TAURI_WEBVIEW_AUTOMATION: "true",
      WEBKIT_DISABLE_DMABUF_RENDERER: "1",
    },
    stdio: ["ignore", "ignore", "pipe"],
  });
  let log = "";
  driver.stderr.on("data", (chunk) => {
    log += chunk;
  });

  const request = requestsTo(port);

  async function open(binary: string, args: string[]) {
    const capabilities = { alwaysMatch: { "webkitgtk:browserOptions": { binary, args } } };
    const { sessionId } = await request<{ sessionId: string }>("POST", "/session", { capabilities });
    const pid = Number.parseInt(await readFile(`/proc/${driver.pid}/task/${driver.pid}/children`, "utf8"), 10);
    const send: Send = (path, body) => request(body ? "POST" : "GET", `/session/${sessionId}${path}`, body);
    return { send, pid };
  }

  async function stop() {
    await end(driver);
    await end(screen);
  }

  try {
    await once(driver, "spawn");
    await eventually(() => request("GET", "/status"));
  } catch (failure) {
    await stop();
    throw failure;
  }
  return { open, stop, display: `:${display}`, log: () => log };
}

export const requestsTo =
  (port: number) =>
  async <Value>(method: string, path: string, body?: object): Promise<Value> => {
    const options = { method, body: body && JSON.stringify(body), signal: AbortSignal.timeout(DEADLINE_MS) };
    const response = await fetch(`http://127.0.0.1:${port}${path}`, options);
    const { value } = (await response.json()) as { value: Value & { error?: string; message?: string } };
    if (!response.ok) throw new Error(`${method} ${path}: ${value.error}: ${value.message}`);
    return value;
  };

export async function end(child: ChildProcess, signal?: NodeJS.Signals) {
  if (child.kill(signal)) await once(child, "exit");
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
