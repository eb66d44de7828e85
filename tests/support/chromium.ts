import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { end, eventually, freePort, requestsTo, type Send } from "./webdriver";

const FLAGS = [
  "--headless",
  "--disable-gpu",
  "--disable-quic",
  "--disable-dev-shm-usage",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-smooth-scrolling",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
  // Chromium does not start as root with its sandbox.
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

export type Chromium = Awaited<ReturnType<typeof startChromium>>;

/** A headless browser with an empty profile. It resolves no name but loopback's. */
export async function startChromium() {
  const [port, home] = [await freePort(), await mkdtemp(join(tmpdir(), "frond-chromium-"))];
  const driver = spawn("chromedriver", [`--port=${port}`], {
    env: { PATH: process.env.PATH, HOME: home, TMPDIR: home },
    stdio: "ignore",
    detached: true,
  });
  await once(driver, "spawn");
  const request = requestsTo(port);

  async function stop() {
    if (driver.pid && driver.exitCode === null && !driver.signalCode) process.kill(-driver.pid, "SIGKILL");
    await end(driver);
    await rm(home, { recursive: true, maxRetries: 10 });
  }

  try {
    await eventually(() => request("GET", "/status"));
    const options = {
      args: [...FLAGS, `--user-data-dir=${home}`],
      prefs: { "download.default_directory": join(home, "downloads") },
    };
    const capabilities = {
      alwaysMatch: {
        acceptInsecureCerts: true,
        "goog:chromeOptions": options,
        "goog:loggingPrefs": { browser: "SEVERE" },
      },
    };
    const { sessionId } = await request<{ sessionId: string }>("POST", "/session", { capabilities });
    const send: Send = (path, body) => request(body ? "POST" : "GET", `/session/${sessionId}${path}`, body);
    const devtools = <Value>(cmd: string, params: object = {}) => send<Value>("/goog/cdp/execute", { cmd, params });
    return { send, devtools, stop, downloads: join(home, "downloads") };
  } catch (failure) {
    await stop();
    throw failure;
  }
}
