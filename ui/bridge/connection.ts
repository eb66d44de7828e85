import type { ClientSignal, Command, Hello, Launch, Request, ServerMessage } from "./model";
import { countBatches, createSequence, type Listeners, type Transport } from "./transport";

/** One connection. It keeps the order of its messages. */
export type Line = { send: (text: string) => void; close: () => void; isSending?: () => boolean };

/** Rejects with the reason, or with `SignedOut` if trying again is of no use. */
export type Open = (onMessage: (text: string) => void, onClose: () => void) => Promise<Line>;

export class SignedOut extends Error {}

type Pending = { command: Command; resolve: (value: unknown) => void; reject: (cause: unknown) => void; sent: boolean };

/** These apply to one connection, and the views ask for them anew on the next. */
const OF_VIEW: ReadonlySet<Command["type"]> = new Set(["view", "page", "highlight", "setFocused", "prepareSession"]);
/** These act on whatever runs when they arrive, which may be something else after a lost connection. */
const MOMENTARY: ReadonlySet<Command["type"]> = new Set(["stop", "shellInput", "cancelGit"]);
/** These do not wait for a connection, because the user must see that the agent has not heard them. */
const TO_AGENT: ReadonlySet<Command["type"]> = new Set([
  "send",
  "steer",
  "startSession",
  "answerPermission",
  "answerQuestion",
  "sendQueuedNow",
  "steerQueued",
]);
/** These do no harm twice, so even an engine that was restarted gets them again. */
const REPEATABLE: ReadonlySet<Command["type"]> = new Set(["preferences", "setPreference", "setDraft", "shellOutput"]);
const MAX_MESSAGE_MIB = 32;
const RETRY_MS = [100, 500, 1000, 2000, 5000];
const PING_AFTER_MS = 10_000;
const PONG_WITHIN_MS = 15_000;

/** An engine in another process. It reconnects, and sends again what was not answered, which the engine carries out once. */
export function createConnection(
  open: Open,
  options: { launch: Launch; window: boolean; onUpgrade: () => void },
): Transport {
  const client = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const pending = new Map<number, Pending>();
  const inOrder = createSequence();
  let [nextId, failures] = [1, 0];
  let answered: number[] = [];
  let line: Line | undefined;
  let contract: string | undefined;
  let listeners: Listeners;
  /** What is to happen next if nothing arrives: a ping, giving up, or a new attempt. */
  let timer: ReturnType<typeof setTimeout> | undefined;
  let hurry = () => {};

  function later(delay: number, act: () => void, isUrgent = false) {
    clearTimeout(timer);
    timer = setTimeout(act, delay);
    hurry = isUrgent ? act : () => {};
  }

  function send(id: number, request: Pending) {
    const text = JSON.stringify({ id, command: request.command, answered } satisfies Request);
    if (text.length > 1 << 20 && new Blob([text]).size >= MAX_MESSAGE_MIB << 20)
      return settle(id)?.reject(new Error(`Over a connection, Frond takes at most ${MAX_MESSAGE_MIB} MiB at once.`));
    [answered, request.sent] = [[], true];
    line?.send(text);
  }

  function settle(id: number): Pending | undefined {
    const request = pending.get(id);
    pending.delete(id);
    if (request?.sent) answered.push(id);
    return request;
  }

  function welcome(opened: Line, message: Extract<ServerMessage, { type: "welcome" }>) {
    contract ??= message.contract;
    if (contract !== message.contract) return options.onUpgrade();
    [line, failures] = [opened, 0];
    for (const [id, request] of pending) {
      if (message.resumed || !request.sent || REPEATABLE.has(request.command.type)) send(id, request);
      else
        settle(id)?.reject(
          new Error("Frond was restarted before it answered. Look whether this was done, before you try again."),
        );
    }
    listeners.onStatus({ state: "connected", machine: message.machine });
  }

  async function attempt() {
    let opened: Line | undefined;
    let isOver = false;
    const tell = (message: Hello | ClientSignal) => opened?.send(JSON.stringify(message));
    const count = countBatches((batches) => tell({ type: "acknowledge", batches }));

    function end(cause?: unknown) {
      if (isOver) return;
      [isOver, line] = [true, undefined];
      opened?.close();
      for (const [id, { command }] of pending) {
        if (OF_VIEW.has(command.type)) settle(id)?.resolve(undefined);
        if (MOMENTARY.has(command.type))
          settle(id)?.reject(new Error("The connection was lost, so this may not have arrived."));
      }
      const why = cause instanceof Object && "message" in cause ? `${cause.message}` : "";
      if (cause instanceof SignedOut) later(0, () => {});
      else later(RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)] ?? 0, attempt, true);
      listeners.onStatus({ state: cause instanceof SignedOut ? "signed_out" : "lost", why });
    }

    /** A link that has died in silence is noticed only by asking. A long upload may hold the question back. */
    function ping() {
      tell({ type: "ping" });
      later(PONG_WITHIN_MS, () => (opened?.isSending?.() ? ping() : end()));
    }

    function receive(text: string) {
      if (isOver || !opened) return;
      later(PING_AFTER_MS, ping, true);
      const message = JSON.parse(text) as ServerMessage;
      if (message.type === "welcome") welcome(opened, message);
      if (message.type === "launch") listeners.onLaunch(message);
      if (message.type === "reply")
        settle(message.id)?.resolve("value" in message.reply ? message.reply.value : undefined);
      if (message.type === "failure")
        message.id === null ? end(message.error) : settle(message.id)?.reject(message.error);
      if (message.type === "events") {
        count();
        listeners.onEvents(message.events);
      }
    }

    later(0, () => {});
    try {
      opened = await open(receive, end);
      if (isOver) return opened.close();
      tell({ type: "resume", client, window: options.window });
      later(PONG_WITHIN_MS, end);
    } catch (cause) {
      end(cause);
    }
  }

  function ask(command: Command): Promise<unknown> {
    const isLost = !line && contract !== undefined;
    if (isLost && OF_VIEW.has(command.type)) return Promise.resolve();
    if (isLost && (TO_AGENT.has(command.type) || MOMENTARY.has(command.type)))
      return Promise.reject(new Error("There is no connection, so this was not sent."));
    return new Promise((resolve, reject) => {
      const [id, request] = [nextId++, { command, resolve, reject, sent: false }];
      pending.set(id, request);
      if (line) send(id, request);
    });
  }

  return {
    ask: (command) => (command.type === "send" ? inOrder(() => ask(command)) : ask(command)),
    async connect(given) {
      listeners = given;
      // After sleep or a change of network, the user should not wait for a timer.
      for (const name of ["online", "focus", "pageshow"]) addEventListener(name, () => hurry());
      void attempt();
      return options.launch;
    },
  };
}
