import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { end } from "./webdriver";

/** Runs `frond serve` until it has printed its link. */
export async function startServer(frond: string, env: Record<string, string>, args = ["--port=0"]) {
  const child = spawn(frond, ["serve", ...args], { env, stdio: ["ignore", "pipe", "pipe"] });
  let log = "";
  child.stderr.on("data", (chunk) => {
    log += chunk;
  });
  const [link] = await Promise.race([once(createInterface(child.stdout), "line"), once(child, "close")]);
  if (typeof link !== "string") throw new Error(`frond serve ended with ${link}: ${log}`);
  return { link, url: new URL(link), child, log: () => log, kill: () => end(child, "SIGKILL") };
}
