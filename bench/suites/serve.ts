/** `frond serve`: its memory at rest, how far many clients are behind, and a browser on a slow link. */

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startChromium } from "../../tests/support/chromium";
import { startRelay } from "../../tests/support/relay";
import { startServer } from "../../tests/support/serve";
import { signIn, socketTo } from "../../tests/support/socket-client";
import { eventually } from "../../tests/support/webdriver";
import { reply } from "../replies";
import { median, type Row } from "../report";
import { environment, frond } from "../window/open";

const [SESSIONS, CLIENTS, SECONDS] = [8, 10, 30];
const ROUND_TRIP_MS = 100;

const resident = (pid?: number) =>
  Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;

async function* crowd(scratch: string): AsyncIterable<Row> {
  const { binary, home, project } = await frond(scratch);
  const agent = { command: process.execPath, args: [resolve(import.meta.dirname, "../clock-agent.mjs")] };
  writeFileSync(join(home, "settings.json"), JSON.stringify({ agent_servers: { Clock: agent } }));
  const server = await startServer(binary, environment(home));
  try {
    const secrets = await signIn(server.url);
    await sleep(3000);
    yield {
      work: "An idle server: resident memory",
      unit: "MiB",
      frond: resident(server.child.pid),
      goal: { atMost: 30 },
    };

    const clients = await Promise.all(
      Array.from({ length: CLIENTS }, (_, at) => socketTo(server.url, secrets, `${at}`)),
    );
    const sessions: unknown[] = [];
    for (const client of clients.slice(0, SESSIONS))
      sessions.push(await client.ask({ type: "startSession", dir: project, agent: "Clock", text: "Go." }));
    await Promise.all(
      clients.map((client, at) => client.ask({ type: "view", session: sessions[at % SESSIONS], around: null })),
    );
    await sleep(3000);

    const lags: number[] = [];
    for (const { socket } of clients) {
      let latest = Date.now();
      // The oldest piece that is new in a batch has waited the longest.
      socket.on("message", (data) => {
        const times = [...`${data}`.matchAll(/t(\d{13})/g)]
          .map((found) => Number(found[1]))
          .filter((time) => time > latest);
        if (times.length > 0) lags.push(Date.now() - Math.min(...times));
        latest = Math.max(latest, ...times);
      });
    }
    await sleep(SECONDS * 1000);
    if (lags.length < CLIENTS * SECONDS) throw new Error(`Only ${lags.length} batches arrived.`);
    yield { work: "Ten clients on eight streams: behind the agent, median", unit: "ms", frond: median(lags) };
    yield {
      work: "Ten clients on eight streams: behind the agent, at most",
      unit: "ms",
      frond: Math.max(...lags),
      goal: { atMost: 250 },
    };
  } finally {
    await server.kill();
  }
}

/** Runs in the page: from the click on the session until its end is painted. */
const OPEN = `
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  document.querySelector(".page-link").click();
  await new Promise((resolve) => setTimeout(resolve, 500));
  const began = performance.now();
  document.querySelector(".session-row").click();
  do await frame();
  while (!document.querySelector(".turn-footer")?.checkVisibility({ visibilityProperty: true }));
  return performance.now() - began;`;

const WATCH_KEYS = `
  window.waits = [];
  addEventListener("keydown", ({ timeStamp }) => requestAnimationFrame(() => setTimeout(() => waits.push(performance.now() - timeStamp))));
  document.querySelector(".composer textarea").focus();`;

async function browse(scratch: string, roundTrip: number) {
  const { binary, home, project } = await frond(scratch, [{ steps: [{ say: reply("mixed", 20_000), chunk: 1000 }] }]);
  execFileSync(binary, ["run", "--dir", project, "--agent", "Scripted", "Go."], {
    env: environment(home),
    stdio: "ignore",
  });
  const [server, { send, stop }] = await Promise.all([startServer(binary, environment(home)), startChromium()]);
  const relay = await startRelay(Number(server.url.port), roundTrip / 2);
  const run = <Value>(script: string) =>
    send<Value>("/execute/sync", { script: `return (async () => {${script}})()`, args: [] });
  try {
    await send("/window/rect", { width: 1360, height: 860 });
    await send("/url", { url: Object.assign(new URL(server.url), { port: relay.port }).href });
    await eventually(() => run("document.querySelector('.session-row').focus()"));
    const openings: number[] = [];
    for (let round = 0; round < 9; round++) openings.push(await run(OPEN));
    await run(WATCH_KEYS);
    const actions = [..."look at the valve scheduler once more ".repeat(3)].flatMap((value) => [
      { type: "keyDown", value },
      { type: "keyUp", value },
      { type: "pause", duration: 80 },
    ]);
    await send("/actions", { actions: [{ type: "key", id: "keyboard", actions }] });
    const waits = (await run<number[]>("return waits")).sort((a, b) => a - b);
    return { opening: median(openings), key: waits[Math.floor(waits.length * 0.95)] ?? Number.NaN };
  } finally {
    relay.stop();
    await Promise.all([stop(), server.kill()]);
  }
}

export async function* measure(scratch: string): AsyncIterable<Row> {
  yield* crowd(scratch);
  const [slow, direct] = [await browse(scratch, ROUND_TRIP_MS), await browse(scratch, 0)];
  const name = "no delay";
  yield {
    work: "100 ms away: opening a session",
    unit: "ms",
    frond: slow.opening,
    beside: { name, figure: direct.opening },
  };
  yield {
    work: "100 ms away: the delay's share of that",
    unit: "round trips",
    frond: (slow.opening - direct.opening) / ROUND_TRIP_MS,
    goal: { atMost: 2 },
  };
  yield { work: "100 ms away: key to paint, p95", unit: "ms", frond: slow.key, beside: { name, figure: direct.key } };
}
