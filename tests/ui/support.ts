import { clearMocks, mockIPC } from "@tauri-apps/api/mocks";
import { createRoot } from "solid-js";
import { onTestFinished } from "vitest";
import type { Block, BodyView, Command, Event, Permission, Session, ToolCall } from "../../ui/bridge/model";

type Handlers = { [Type in Command["type"]]?: (command: Extract<Command, { type: Type }>) => unknown };

/** Answers the views' commands with `handlers`, and returns the list of those received. Storing a preference succeeds. */
export function fakeEngine(handlers: Handlers = {}): Command[] {
  const received: Command[] = [];
  const all: Handlers = { setPreference: () => undefined, setDraft: () => undefined, ...handlers };
  mockIPC(async (_, payload) => {
    const { command } = payload as { command: Command };
    received.push(command);
    const handler = all[command.type] as ((command: Command) => unknown) | undefined;
    if (!handler) throw new Error(`The test did not expect the command ${command.type}.`);
    return { value: await handler(command) };
  });
  onTestFinished(() => idle().then(clearMocks));
  return received;
}

/** Lets every promise that is not waiting for the test run to its end. */
export const idle = () => new Promise((resolve) => setTimeout(resolve));

export function deferred<Value = void>() {
  let resolve!: (value: Value) => void;
  const promise = new Promise<Value>((given) => {
    resolve = given;
  });
  return { promise, resolve };
}

/** Runs `create` as a component's body would run, and disposes of it with the test. */
export const mount = <Value>(create: () => Value) =>
  createRoot((dispose) => {
    onTestFinished(dispose);
    return create();
  });

/** Preferences outlive a test, so each test stores its own under a new id. */
export const newId = () => crypto.randomUUID();

export const block = (html: string): Block => ({ html, needsHighlight: false });

export const reply = (...blocks: string[]): BodyView => ({ kind: "agent", blocks: blocks.map(block) });

export const prompt = (text: string): BodyView => ({
  kind: "user",
  text,
  label: null,
  attachments: [],
  mode: null,
  delivery: "delivered",
});

export const call = (fields: Partial<ToolCall> = {}): ToolCall => ({
  callId: newId(),
  parent: null,
  title: "Call",
  toolKind: "read",
  status: "completed",
  command: null,
  input: null,
  content: [],
  terminalOutput: "",
  exitCode: null,
  locations: [],
  mcp: null,
  permission: null,
  ...fields,
});

export const tool = (fields?: Partial<ToolCall>): BodyView => ({
  kind: "tool",
  call: call(fields),
  diffs: [],
  output: null,
  images: 0,
});

/** A request whose options are named after their kinds. It is open unless one is `chosen`. */
export const permission = (kinds: Permission["options"][number]["kind"][], chosen?: string): Permission => ({
  options: kinds.map((kind) => ({ id: kind, name: kind, kind })),
  answer: chosen ? { state: "chosen", option: chosen } : { state: "waiting" },
});

/** The item at `position` has the id `i` followed by that number. */
export const item = (position: number, body: BodyView, turn = "turn"): Event => ({
  type: "item",
  session: "session",
  item: { id: `i${position}`, position, turn, at: "2027-01-01T00:00:00Z", body },
});

export const range = (from: number, to: number, total = to): Event => ({
  type: "range",
  session: "session",
  from,
  to,
  total,
});

export const session = (fields: Partial<Session> = {}): Session => ({
  id: newId(),
  title: "Session",
  agent: "Scripted",
  project: { id: "orchard", key: "orchard", name: "orchard", root: "/orchard" },
  dir: "/orchard",
  worktree: null,
  activity: "idle",
  silentSince: null,
  queuePaused: false,
  pinned: false,
  archived: false,
  unseen: false,
  updatedAt: "2027-01-01T00:00:00Z",
  pendingCards: 0,
  pendingPlans: 0,
  imported: false,
  ...fields,
});
