/** A developer's rules and what agents report, the same on every run. */

import { reply } from "../replies";

export const PROJECT = "git@example.com:team/shop.git";

const SESSION_LENGTH = 25;
const AGENTS = ["claude", "codex", "gemini", "opencode"];

const RULES: Record<string, string[]> = {
  style: [
    "Indent with two spaces, and keep lines under 120 columns",
    "Prefer early returns to nested conditionals",
    "Name booleans as questions, such as isOpen or hasChildren",
    "Write comments that give reasons, never ones that repeat the code",
    "Use named exports, not default exports",
    "Sort imports with third-party packages first",
    "Avoid abbreviations in public identifiers",
    "Split a file once it passes about 300 lines",
    "Use template literals instead of joining strings with +",
    "Declare the return type of every exported async function",
  ],
  testing: [
    "Write a failing test before you fix a bug",
    "Test against a real database, not a mock of the repository layer",
    "Never sleep in a test: wait on a condition",
    "Seed property tests so that a failure can be replayed",
    "Keep fixtures beside the tests that use them",
    "Run the linter and the type checker before you say that you are done",
    "Do not update snapshots without reading the diff",
    "Name a test after the behaviour that it checks",
    "Cover the empty list and the largest allowed input",
    "Delete temporary folders when a test ends",
  ],
  architecture: [
    "Give every outgoing request a timeout and a bounded retry",
    "Keep business logic out of HTTP controllers",
    "Read config once at startup and pass it down",
    "Every queue must be bounded, and say what happens when it is full",
    "Store money as integer cents, never as floats",
    "Add a numbered migration rather than editing an old one",
    "Prefer composition over inheritance",
    "Put each third-party service behind one small adapter",
    "Make webhook consumers idempotent",
    "Paginate with cursors, not offsets",
  ],
  workflow: [
    "Use pnpm, not npm or yarn",
    "Write commit subjects in the imperative, under 60 characters",
    "Ask before adding a dependency",
    "Never force-push to a shared branch",
    "Keep a pull request to one concern",
    "Update the changelog with each change that users can see",
    "Rebase on main before asking for review",
    "Put unfinished features behind a flag",
    "Show the plan first when a change touches over five files",
    "Do not reformat code that you did not change",
  ],
  general: [
    "Be brief, and lead with the answer",
    "Say plainly what you did not run",
    "Never log a session token or a password",
    "Use British spelling in documentation",
    "Give times in UTC and dates as ISO 8601",
    "Errors must name the cause and what to do next",
    "Validate input at the edge & trust it inside",
    "Measure before you optimise anything",
    "Give every form control a visible label",
    "Link to the source when you quote a limit or a price",
  ],
};

/** 50 global rules, as a file for `jfyi import`. */
export function archive(): string {
  const at = "2025-01-01T00:00:00Z";
  const common = { confidence: 0.7, enabled: true, source_note_ids: [], created_at: at, updated_at: at };
  const rules = Object.entries(RULES).flatMap(([category, texts]) =>
    texts.map((text) => ({ text, category, ...common })),
  );
  const history = { notes: [], agents: [], interactions: [], friction_events: [], episodes: [] };
  return JSON.stringify({ format: "jfyi-export", version: 1, rules, ...history });
}

const TEXT = reply("mixed", 200_000);
const PROMPT_LENGTHS = [40, 90, 160, 300, 700];
const RESPONSE_LENGTHS = [120, 900, 300, 1500, 450, 700, 4000];

function passage(place: number, lengths: number[]): string {
  const start = (place * 7919) % (TEXT.length - Math.max(...lengths));
  return TEXT.slice(start, start + (lengths[place % lengths.length] ?? 0));
}

/** Four responses in seven are long enough to be compared with the rules, and one in six is corrected. */
export function interaction(index: number): object {
  const session = Math.floor(index / SESSION_LENGTH);
  const correction = {
    was_corrected: true,
    correction_latency_s: index % 200,
    num_edits: 2,
    correction_reason: passage(index, [60]),
  };
  return {
    agent_name: AGENTS[session % AGENTS.length],
    model: "large-2",
    session_id: `session-${session}`,
    project_context: PROJECT,
    prompt: passage(index + 1, PROMPT_LENGTHS) + (index % 20 === 0 ? " Then mail ops@example.com." : ""),
    response: passage(index, RESPONSE_LENGTHS),
    ...(index % 6 === 0 && correction),
  };
}
