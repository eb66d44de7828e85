// An agent that plays the steps which script.json, in its folder, lists for each method.
// It appends what it receives to received.jsonl, and the ids of its processes to pids.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, closeSync, readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";

const script = JSON.parse(readFileSync("script.json", "utf8"));
const unclaimed = [];
let onArrival = () => {};

const write = (stream, data) => new Promise((done) => stream.write(data, done));
const send = (message) => write(process.stdout, `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const STUBBORN = "process.on('SIGTERM', () => {}); setTimeout(() => {}, 600000); process.send('up');";

const steps = {
  send,
  answer: (result, id) => send({ id, result }),
  respond: (fields, id) => send({ id, ...fields }),
  // Each character stands for one byte.
  raw: (text) => write(process.stdout, Buffer.from(text, "latin1")),
  stderr: (text) => write(process.stderr, text),
  env: (name) => write(process.stderr, `${name}=${process.env[name]}\n`),
  touch: (file) => writeFileSync(file, ""),
  arguments: (file) => writeFileSync(file, JSON.stringify(process.argv.slice(2))),
  pause: (milliseconds) => setTimeout(milliseconds),
  exit: (code) => process.exit(code),
  signal: (name) => process.kill(process.pid, name),
  closeStdout: () => closeSync(1),
  async repeat([times, step], id) {
    for (let count = 0; count < times; count++) await play([step], id);
  },
  // Plays `send` and `answer` steps in one write.
  atOnce(list, id) {
    const lines = list.map((step) => JSON.stringify({ jsonrpc: "2.0", ...(step.send ?? { id, result: step.answer }) }));
    return write(process.stdout, `${lines.join("\n")}\n`);
  },
  // Waits for a method, or for the answer to the request with this id.
  async expect(wanted) {
    for (;;) {
      const at = unclaimed.findIndex((message) => (message.method ?? message.id) === wanted);
      if (at >= 0) return unclaimed.splice(at, 1);
      await new Promise((resolve) => {
        onArrival = resolve;
      });
    }
  },
  // Outlives its pipes and ignores SIGTERM.
  stubborn() {
    process.on("SIGTERM", () => writeFileSync("terminated", ""));
    process.stdout.on("error", () => {});
    setTimeout(600000);
  },
  // Ignores SIGTERM and holds the agent's pipes.
  async grandchild({ detached }) {
    const child = spawn(process.execPath, ["-e", STUBBORN], { detached, stdio: ["ignore", 1, 2, "ipc"] });
    await once(child, "message");
    appendFileSync("pids", `${child.pid}\n`);
  },
};

async function play(list, id) {
  for (const step of list) {
    const [[name, argument]] = Object.entries(step);
    await steps[name](argument, id);
  }
}

appendFileSync("pids", `${process.pid}\n`);
createInterface({ input: process.stdin }).on("line", (line) => {
  appendFileSync("received.jsonl", `${line}\n`);
  const message = JSON.parse(line);
  unclaimed.push(message);
  onArrival();
  play(script[message.method] ?? [], message.id);
});
