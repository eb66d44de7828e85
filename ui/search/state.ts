import { createSignal } from "solid-js";
import { go, openSessionId } from "../app/navigation";
import type { Hit, OwnPrompt, SessionId } from "../bridge/model";

/** What the palette lists, while it is open. */
export const [palette, setPalette] = createSignal<"everything" | "prompts">();

/** The session that the find bar is open in. Asking again returns the focus to the bar. */
export const [finding, setFinding] = createSignal<SessionId | undefined>(undefined, { equals: false });

export const openFind = () => setFinding(openSessionId());

export function jumpTo({ session, item, position }: Hit | OwnPrompt, text?: string) {
  go({ page: "session", id: session, reveal: { id: item, position, text } });
}
