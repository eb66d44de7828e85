import GitCommitHorizontal from "lucide-solid/icons/git-commit-horizontal";
import MessageSquare from "lucide-solid/icons/message-square";
import Shield from "lucide-solid/icons/shield";
import Terminal from "lucide-solid/icons/terminal";
import TextIcon from "lucide-solid/icons/text-align-start";
import User from "lucide-solid/icons/user";
import { createMemo, untrack } from "solid-js";
import { unwrap } from "solid-js/store";
import { ask } from "../../bridge/engine";
import type { RuleOverview } from "../../bridge/jfyi";
import type { CommitLink, Hit, OwnPrompt, SearchFilter, Session } from "../../bridge/model";
import type { Command } from "../../kit/commands";
import { withoutMarks } from "../../kit/format";
import { ago } from "../../kit/time";
import { isFiltering, passes } from "../../state/filters";
import { createJfyiQuery } from "../../state/jfyi/query";
import { rulesApi } from "../../state/jfyi/rules";
import { jumpTo, navigate, openSessionId, showRule } from "../../state/navigation";
import { newestFirst, sessions } from "../../state/sessions";
import { createSearchQuery } from "./query";

export type Result = Command & { group: string; snippet?: Hit };

const LIMITS = { recent: 5, titles: 20, rules: 5, hits: 50, prompts: 500, promptLetters: 200 };

/** With `atStart`, each word must begin a word of the text. */
function matcherFor(query: string, atStart = false) {
  const words = query.toLowerCase().split(/\s+/);
  return (text: string) => words.every((word) => ` ${text.toLowerCase()}`.includes(atStart ? ` ${word}` : word));
}

/** Calls are asked for apart, or they would crowd the messages out. A session's repeats of one call are listed once. */
async function searchTranscripts({ text, filter }: { text: string; filter: SearchFilter }): Promise<Hit[]> {
  if (!text) return [];
  const search = (calls: boolean) => ask({ type: "search", text, filter: { ...filter, calls }, limit: LIMITS.hits });
  const [messages, calls] = await Promise.all([search(false), search(true)]);
  const keys = calls.map((hit) => hit.session + hit.before + hit.matched + hit.after);
  return [...messages, ...calls.filter((_, index) => keys.indexOf(keys[index] ?? "") === index)];
}

/** Searches sessions, commands, rules and transcripts. The last load later, so they come last and shift nothing. */
export function createGlobalSearch(query: () => string, commands: () => Command[], filter: () => SearchFilter) {
  const hits = createSearchQuery(() => ({ text: query(), filter: filter() }), searchTranscripts);
  const commits = createSearchQuery(query, async (hash) =>
    /^[\da-f]{6,64}$/i.test(hash) ? ask({ type: "findCommits", hash }) : [],
  );
  const rules = createJfyiQuery(rulesApi.list);
  // Read the lists once, so that running sessions do not reorder the results while the user picks one.
  const [offered, listed] = untrack(() => [commands(), newestFirst().map((session) => unwrap(session))] as const);
  const results = createMemo<Result[]>(() => {
    const matches = matcherFor(query());
    const passing = listed.filter((session) => passes(session, filter()));
    const titled = query()
      ? passing.filter(({ title }) => matches(title)).slice(0, LIMITS.titles)
      : passing.filter(({ id, archived }) => !archived && id !== openSessionId()).slice(0, LIMITS.recent);
    // Commands belong to no project, and rules to no agent or day.
    const { project, ...others } = filter();
    const named = isFiltering(filter()) ? [] : offered.filter(({ name }) => matcherFor(query(), true)(name));
    const ruled = (query() && !isFiltering(others) ? (rules.value() ?? []) : []).filter(
      (rule) => matches(rule.text) && (!project || (rule.project_id ?? project) === project),
    );
    return [
      ...titled.map(sessionResult),
      ...named.map((command) => ({ ...command, group: "Commands" })),
      ...ruled.slice(0, LIMITS.rules).map(ruleResult),
      ...commits.rows().map(commitResult),
      ...hits.rows().map(hitResult),
    ];
  });
  return { ...hits, results, failure: () => hits.failure() ?? commits.failure() ?? rules.failure() };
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
  note: `${session.project.name} · ${ago(session.updatedAt, Date.now())}${session.archived ? " · archived" : ""}`,
  run: () => navigate({ page: "session", id: session.id }),
});

const ruleResult = (rule: RuleOverview): Result => ({
  group: "Rules",
  name: rule.text,
  Icon: Shield,
  run: () => showRule(rule.id),
});

const commitResult = (commit: CommitLink): Result => ({
  group: "Commits",
  name: commit.subject,
  Icon: GitCommitHorizontal,
  note: sessions[commit.session]?.title,
  run: () => jumpTo(commit),
});

const asProse = (part: string) => withoutMarks(part).replaceAll("`", "");

const hitResult = (hit: Hit): Result => ({
  group: hit.isCall ? "Shell commands and files" : "Messages",
  name: sessions[hit.session]?.title ?? "",
  Icon: hit.isCall ? Terminal : hit.byUser ? User : TextIcon,
  note: `${sessions[hit.session]?.project.name} · ${hit.byUser ? "You" : sessions[hit.session]?.agent} · ${ago(hit.at, Date.now())}`,
  snippet: hit.isCall ? hit : { ...hit, before: asProse(hit.before), after: asProse(hit.after) },
  run: () => jumpTo(hit, hit.matched),
});

const promptResult = (prompt: OwnPrompt): Result => ({
  group: "Newest first",
  name: prompt.text.slice(0, LIMITS.promptLetters) || "Attachments only",
  Icon: User,
  run: () => jumpTo(prompt),
});
