import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { program } from "../programs";

type Reply = { result?: { isError?: boolean; content?: { text: string }[] } };

/** `jfyi serve` on stdio with its default settings, asked one thing at a time as an agent does. */
export class Server {
  private readonly child: ChildProcessByStdio<Writable, Readable, null>;
  private readonly lines: AsyncIterator<string>;
  private requests = 0;

  constructor(folder: string, binary = program("jfyi")) {
    const args = ["serve", "--transport", "stdio", "--data-dir", folder];
    this.child = spawn(binary, args, { env: {}, stdio: ["pipe", "pipe", "inherit"] });
    this.lines = createInterface(this.child.stdout)[Symbol.asyncIterator]();
  }

  get pid(): number {
    if (this.child.pid === undefined) throw new Error("jfyi did not start");
    return this.child.pid;
  }

  async greet(): Promise<void> {
    await this.ask("initialize", {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo: { name: "bench", version: "1" },
    });
    this.send({ method: "notifications/initialized" });
    await this.ask("tools/list", {});
  }

  async call(name: string, given: object): Promise<string> {
    const { result } = await this.ask("tools/call", { name, arguments: given });
    return result?.content?.[0]?.text ?? "";
  }

  async stop(): Promise<void> {
    this.child.stdin.end();
    if (this.child.exitCode === null && this.child.signalCode === null) await once(this.child, "exit");
  }

  private send(message: object): void {
    this.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  private async ask(method: string, params: object): Promise<Reply> {
    this.send({ id: ++this.requests, method, params });
    const line = await this.lines.next();
    const reply: Reply = line.done ? {} : JSON.parse(line.value);
    if (!reply.result || reply.result.isError) throw new Error(`${method} failed: ${line.value ?? "jfyi exited"}`);
    return reply;
  }
}
