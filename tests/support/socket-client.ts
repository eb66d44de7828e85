// A client of `frond serve` without a browser.

import { once } from "node:events";
import { WebSocket } from "ws";
import type { Event, ServerMessage } from "../../ui/bridge/model";

let nextId = 1000;

type Secrets = { cookie: string; key: string };

export async function signIn(link: URL): Promise<Secrets> {
  const body = JSON.stringify({ link: link.hash.split("=")[1], name: "A program" });
  const headers = { origin: link.origin, "content-type": "application/json" };
  const response = await fetch(`${link.origin}/sign-in`, { method: "POST", headers, body });
  return { cookie: response.headers.get("set-cookie")?.split(";")[0] ?? "", key: await response.text() };
}

export async function socketTo(url: URL, secrets: Secrets, client: string, acknowledges = true) {
  const socket = new WebSocket(`ws://${url.host}/socket`, ["frond", secrets.key], {
    origin: url.origin,
    headers: { cookie: secrets.cookie },
  });
  const [batches, waiting]: [Event[][], Map<number | null, (message: ServerMessage) => void>] = [[], new Map()];
  socket.on("error", () => {});
  socket.on("message", (data) => {
    const message: ServerMessage = JSON.parse(`${data}`);
    if ("id" in message) waiting.get(message.id)?.(message);
    if (message.type !== "events") return;
    batches.push(message.events);
    if (acknowledges) socket.send(JSON.stringify({ type: "acknowledge", batches: 1 }));
  });
  await once(socket, "open");
  socket.send(JSON.stringify({ type: "resume", client, window: false }));
  const { resumed } = JSON.parse(`${(await once(socket, "message"))[0]}`);

  async function ask<Value>(command: object, id = nextId++): Promise<Value> {
    socket.send(JSON.stringify({ id, command }));
    const message = await new Promise<ServerMessage>((resolve) => waiting.set(id, resolve));
    if (message.type !== "reply") throw new Error(JSON.stringify(message));
    return (message.reply as unknown as { value: Value }).value;
  }

  return { socket, secrets, resumed, batches, ask };
}
