import MessageSquare from "lucide-solid/icons/message-square";
import TextIcon from "lucide-solid/icons/text-align-start";
import User from "lucide-solid/icons/user";
import { createMemo, untrack } from "solid-js";
import { unwrap } from "solid-js/store";
import { ask } from "../../bridge/engine";
import type { Hit, OwnPrompt, Session } from "../../bridge/model";
import type { Command } from "../../kit/commands";
import { ago } from "../../kit/time";
import { jumpTo, navigate, openSessionId } from "../../state/navigation";
import { newestFirst, sessions } from "../../state/sessions";
import { createSearchQuery } from "./query";

export type Result = Command & { group: string; snippet?: Hit };

const LIMITS = { recent: 5, titles: 20, messages: 50, prompts: 500, promptLetters: 200 };

function matcherFor(query: string) {
  const words = query.toLowerCase().split(/\s+/);
  return (text: string) => words.every((word) => text.toLowerCase().includes(word));
}

/** Searches sessions, commands and messages. Messages load later, so they come last and shift nothing. */
export function createGlobalSearch(query: () => string, commands: () => Command[]) {
  const hits = createSearchQuery(query, async (text) =>
    text ? ask({ type: "search", text, limit: LIMITS.messages }) : [],
  );
  // Read the lists once, so that running sessions do not reorder the results while the user picks one.
  const [offered, listed] = untrack(() => [commands(), newestFirst().map((session) => unwrap(session))] as const);
  const results = createMemo<Result[]>(() => {
    const matches = matcherFor(query());
    const titled = query()
      ? listed.filter(({ title }) => matches(title)).slice(0, LIMITS.titles)
      : listed.filter(({ id, archived }) => !archived && id !== openSessionId()).slice(0, LIMITS.recent);
    return [
      ...titled.map(sessionResult),
      ...offered.filter(({ name }) => matches(name)).map((command) => ({ ...command, group: "Commands" })),
      ...hits.rows().map(hitResult),
    ];
  });
  return { ...hits, results };
}

export function createPromptSearch(query: () => string) {
  const prompts = createSearchQuery(
    () => openSessionId() ?? "",
    (session) => ask({ type: "ownPrompts", session, limit: LIMITS.prompts }),
  );
  const results = createMemo(() => {
    const matches = matcherFor(query());
    return prompts
      .rows()
      .filter(({ text }) => matches(text))
      .map(promptResult);
  });
  return { ...prompts, results };
}

const sessionResult = (session: Session): Result => ({
  group: "Sessions",
  name: session.title,
  Icon: MessageSquare,
  note: `${session.project.name} · ${session.archived ? "archived" : ago(session.updatedAt, Date.now())}`,
  run: () => navigate({ page: "session", id: session.id }),
});

const hitResult = (hit: Hit): Result => ({
  group: "Messages",
  name: sessions[hit.session]?.title ?? "",
  Icon: hit.byUser ? User : TextIcon,
  note: hit.byUser ? "You" : sessions[hit.session]?.agent,
  snippet: hit,
  run: () => jumpTo(hit, hit.matched),
});

const promptResult = (prompt: OwnPrompt): Result => ({
  group: "Newest first",
  name: prompt.text.slice(0, LIMITS.promptLetters) || "Attachments only",
  Icon: User,
  run: () => jumpTo(prompt),
});
