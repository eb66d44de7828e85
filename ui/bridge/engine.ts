import { Channel, invoke } from "@tauri-apps/api/core";
import type { Command, Event, Launch, Reply, SessionId } from "./model";

/** The value of the reply that has the command's name, if there is one. */
type Answer<Name> = Name extends Reply["type"] ? Extract<Reply, { type: Name; value: unknown }>["value"] : undefined;

/** Calls can overtake each other, so each of these, where the latest must win, waits for the one before. */
const IN_ORDER: ReadonlySet<Command["type"]> = new Set(["view", "page", "highlight", "send"]);
let previous: Promise<unknown> = Promise.resolve();

/** Rejects with a `Failure`. */
export async function ask<Asked extends Command>(command: Asked): Promise<Answer<Asked["type"]>> {
  const call = () => invoke<{ value: Answer<Asked["type"]> }>("command", { command });
  if (!IN_ORDER.has(command.type)) return (await call()).value;
  const reply = previous.then(call, call);
  previous = reply;
  return (await reply).value;
}

const listeners = new Set<(batch: Event[]) => void>();

/** Hands every batch of events to `listener`, until the returned function is called. */
export function subscribe(listener: (batch: Event[]) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Starts the flow of events. Call it once. `onLaunch` gets the arguments of each later `frond`. */
export function connect(onLaunch: (launch: Launch) => void): Promise<Launch> {
  const channel = new Channel<Event[]>((batch) => {
    for (const listener of [...listeners]) listener(batch);
  });
  return invoke("listen", { channel, later: new Channel(onLaunch) });
}

export const pickFolder = () => invoke<string | null>("pick_folder");

/** With `null`, the window follows the system. */
export const setTheme = (theme: "light" | "dark" | null) => invoke<void>("set_theme", { theme });

export const openLink = (url: string) => invoke<void>("open_link", { url });

export const setZoom = (level: number) => invoke<void>("set_zoom", { level });

export const sessionMarkdown = (session: SessionId) => invoke<string>("session_markdown", { session });

/** Asks where to save it, and suggests a name made from `title`. */
export const saveMarkdown = (session: SessionId, title: string) => invoke<void>("save_markdown", { session, title });

/** Asks where to save an export of the profile. Gives the path, or null if the user cancels. */
export const saveProfile = (name: string, text: string) => invoke<string | null>("save_profile", { name, text });
