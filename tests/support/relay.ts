import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** A link to a port on loopback that can be slow, lose what comes back, or be cut. */
export async function startRelay(port: number, oneWayMs = 0) {
  const sockets = new Set<Socket>();
  let state: "up" | "deaf" | "down" = "up";

  function pass(from: Socket, to: Socket, isAnswer: boolean) {
    const later = (act: () => void) => (oneWayMs > 0 ? setTimeout(act, oneWayMs) : act());
    sockets.add(from.setNoDelay());
    from.on("data", (chunk) => (isAnswer && state === "deaf") || later(() => to.write(chunk)));
    from.on("error", () => {}).on("close", () => sockets.delete(from) && later(() => to.end()));
  }

  const server = createServer((client) => {
    if (state !== "up") return client.destroy();
    const target = connect(port, "127.0.0.1");
    pass(client, target, false);
    pass(target, client, true);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  function set(to: typeof state) {
    state = to;
    if (to === "down") for (const socket of sockets) socket.destroy();
  }

  return { port: (server.address() as AddressInfo).port, set, stop: () => void [set("down"), server.close()] };
}
