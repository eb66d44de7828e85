// Generated from crates/model by `UPDATE_TYPES=1 cargo test -p model`. Do not edit.

/**
 * What a valid `fyllo-action` tag proposes, or the `propose-rule` tool.
 */
export type Action = { "type": "task.create", "payload": { title: string, description?: string | null, } } | { "type": "plan.create", "payload": { slug: string, goal: string, } } | { "type": "knowledge.flag", "payload": { summary: string, contextPaths?: Array<string> | null, } } | { "type": "knowledge.review", "payload": { name: string, summary?: string | null, } } | { "type": "rule.propose", "payload": { text: string, guards: Array<Guard>, 
/**
 * Set if `text` is a rule already, which is to gain the guards.
 */
rule: number | null, everywhere: boolean, } };

export type Activity = "idle" | "starting" | "working" | "asking" | "stopping";

export type AgendaEntry = { text: string, status: AgendaStatus, };

export type AgendaStatus = "pending" | "in_progress" | "completed";

/**
 * An agent that a session can be started with.
 */
export type AgentChoice = { name: string, 
/**
 * False for a preset that has to be installed before it can start.
 */
installed: boolean, 
/**
 * What to know before picking it, such as a download on first use.
 */
note: string | null, };

/**
 * Agents and their settings.
 */
export type AgentCommand = { "type": "listAgents" } | { "type": "readSettings" } | { "type": "saveEntry", section: Section, previous: string | null, entry: Entry, } | { "type": "removeEntry", section: Section, name: string, } | { "type": "setEditor", command: string, } | { "type": "setTrust", root: string, trusted: boolean | null, } | { "type": "installAgent", agent: string, latest: boolean, } | { "type": "listRegistry" } | { "type": "installFromRegistry", id: string, version: string, } | { "type": "addAccount", agent: string, name: string, } | { "type": "installProgress", agent: string, } | { "type": "cancelInstall", agent: string, } | { "type": "signInMethods", agent: string, } | { "type": "signIn", agent: string, method: string, key: Secret | null, } | { "type": "terminalOutput", agent: string, } | { "type": "terminalInput", agent: string, text: Secret, } | { "type": "cancelSignIn", agent: string, };

export type AgentCounts = { agent: string, stops: number, breaches: number, overrides: number, };

/**
 * How guards hold for one agent's sessions in Frond.
 */
export type AgentEnforcement = { agent: string, 
/**
 * Whether calls are stopped before they run, in every mode. Otherwise only those that the agent
 * asks about are, and the rest is caught after the turn.
 */
stopsBefore: boolean, 
/**
 * Why not, or what the user can do about it.
 */
remark: string | null, };

/**
 * Something about a session that the user can set, such as its mode or model.
 */
export type AgentOption = { id: string, name: string, description: string | null, category: OptionCategory, value: OptionValue, 
/**
 * Empty for a switch.
 */
choices: Array<Choice>, };

/**
 * The options, commands and usage that a session's agent last reported. They outlive its process.
 */
export type AgentReport = { 
/**
 * In the agent's own order.
 */
options: Array<AgentOption>, commands: Array<SlashCommand>, usage: Usage | null, 
/**
 * A message can join its running turn.
 */
steerable?: boolean, };

export type Agents = { agents: Array<AgentChoice>, settingsPath: string, 
/**
 * Why custom agents are missing from the list, if `settings.json` cannot be read.
 */
settingsProblem: string | null, };

export type Answer = { "state": "accepted", values: { [key in string]: JsonValue }, } | { "state": "declined" } | { "state": "cancelled" };

/**
 * A pasted or dropped file, which Frond keeps a copy of.
 */
export type Attachment = { id: AttachmentId, name: string, 
/**
 * In bytes.
 */
size: number, 
/**
 * Its media type, if it is an image.
 */
imageType: string | null, };

export type AttachmentId = string;

export type Baseline = "base" | { "turn": TurnId };

/**
 * A top-level piece of rendered Markdown: the unit that the transcript windows and patches.
 */
export type Block = { 
/**
 * Safe to insert: all of the source is escaped.
 */
html: string, 
/**
 * Holds code that is not coloured yet. Ask for `highlight` once it is on screen.
 */
needsHighlight: boolean, };

export type BodyView = { "kind": "user" } & Prompt | { "kind": "agent", blocks: Array<Block>, } | { "kind": "thought", blocks: Array<Block>, } | { "kind": "open_tag" } | { "kind": "tool", call: ToolCall, diffs: Array<Diff>, output: Output | null, images: number, } | { "kind": "image" } | { "kind": "question" } & Question | { "kind": "card" } & Card | { "kind": "invalid_tag" } & InvalidTag | { "kind": "notice" } & Notice;

export type Bounds = { minimum: number | null, maximum: number | null, };

export type BranchStatus = { 
/**
 * `None` if HEAD is detached.
 */
branch: string | null, 
/**
 * The branch that this one is to be merged into.
 */
base: string | null, 
/**
 * The base that was chosen, if there is no such branch any more.
 */
lostBase: string | null, 
/**
 * Frond has merged the branch, which has no newer commit.
 */
merged: boolean, 
/**
 * The subjects of the oldest of the commits that the base lacks.
 */
subjects: Array<string>, ahead: number, behind: number, 
/**
 * How many files are not committed, and how many of those the session changed.
 */
dirty: number, dirtyOfSession: number, 
/**
 * What git is in the middle of, such as "rebase".
 */
unfinished: string | null, 
/**
 * The one that git would push to comes first.
 */
remotes: Array<string>, 
/**
 * `None` if the first remote is not known to have the branch.
 */
unpushed: number | null, };

/**
 * A broken rule that was found after its turn.
 */
export type Breach = { 
/**
 * Unique within the turn.
 */
id: number, 
/**
 * The command, the path or the added line.
 */
subject: string, 
/**
 * From the top of the working tree, as in the review.
 */
path: string | null, 
/**
 * In the file as the agent left it, from 1.
 */
line: number | null, state: BreachState, rule: number, text: string, guard: Guard, };

export type BreachState = "open" | "sent_back" | "undone" | "kept";

export type BriefingCounts = { rules: number, 
/**
 * The rules that did not fit the budget.
 */
rulesLeftOut: number, entries: number, };

export type Card = { action: Action, state: CardState, 
/**
 * Why the card failed, was refused, or was cancelled by something other than its Cancel button.
 */
reason: string | null, 
/**
 * The task that confirming the card created.
 */
task: TaskId | null, 
/**
 * What discarding the card's entry removed.
 */
removal: Removal | null, };

/**
 * Deciding on cards.
 */
export type CardCommand = { "type": "confirmTask", card: ItemId, task: TaskText, } | { "type": "confirmRule", card: ItemId, } | { "type": "captureFlags", card: ItemId, } | { "type": "openCard", card: ItemId, } | { "type": "approvePlan", card: ItemId, hash: string, mode?: string, } | { "type": "requestChanges", card: ItemId, hash: string, comments: Array<Comment>, } | { "type": "acceptEntry", card: ItemId, hash: string, } | { "type": "discardCard", card: ItemId, hash: string, } | { "type": "cancelCard", card: ItemId, };

export type CardState = "pending" | "confirmed" | "cancelled" | "failed" | "refused";

export type Cause = "denial" | "undo" | "redirection" | "plan_changes" | "remark";

/**
 * Reviewing and undoing what turns did to the files.
 */
export type ChangeCommand = { "type": "review", session: SessionId, turn: TurnId | null, against?: Baseline, } | { "type": "fileDiff", session: SessionId, turn: TurnId | null, path: string, against?: Baseline, } | { "type": "colour", path: string, before: Array<string>, lines: Array<string>, } | { "type": "undo", turn: TurnId, path: string | null, hunk: number | null, force: boolean, 
/**
 * Replaces `force`. It is refused if the question has changed since.
 */
answer?: UndoAnswer, } | { "type": "undoQuestion", turn: TurnId, path: string | null, hunk: number | null, } | { "type": "redo", turn: TurnId, force: boolean, } | { "type": "undoSince", session: SessionId, turn: TurnId | null, answer?: UndoAnswer, } | { "type": "undoSinceQuestion", session: SessionId, turn: TurnId | null, } | { "type": "redoSession", session: SessionId, force: boolean, } | { "type": "commentOnChanges", session: SessionId, comments: Array<LineComment>, };

export type ChangeKind = "created" | "edited" | "deleted" | "moved";

export type ChangeSummary = { 
/**
 * The first few of `count` files.
 */
files: Array<ChangedFile>, count: number, 
/**
 * How many more files changed meanwhile that the turn cannot have changed.
 */
others: number, added: number, removed: number, undone: Extent, 
/**
 * What `redo` would do, if there is anything to take back.
 */
redo: Redo | null, 
/**
 * Why nothing can be reviewed or undone: the folder is too large, or the snapshots were pruned.
 */
unavailable: string | null, 
/**
 * Edits that are known to have happened, and that Undo leaves as they are.
 */
unrestorable: Array<Unrestorable>, 
/**
 * A command of the turn still runs, and may change more.
 */
waiting: boolean, 
/**
 * Frond ended during the turn and compared the files later, so later work may be among them.
 */
interrupted: boolean, };

export type ChangedFile = { 
/**
 * From the top of the working tree.
 */
path: string, kind: ChangeKind, 
/**
 * The name that it had before a move.
 */
from: string | null, added: number, removed: number, 
/**
 * False if no edit tool reported it: a command, or someone else, made the change.
 */
reported: boolean, doubt: Doubt | null, undone: Extent, 
/**
 * In a review, it changes whenever the file's diff does.
 */
version?: string, };

export type Choice = { id: string, name: string, description: string | null, };

/**
 * What a client sends besides requests.
 */
export type ClientSignal = { "type": "acknowledge", batches: number, } | { "type": "ping" };

/**
 * What a client asks of the engine. One that has an answer gets the `Reply` of its own name.
 *
 * The groups only sort the commands. In JSON a command is tagged by its `type` alone.
 */
export type Command = AgentCommand | SessionCommand | TurnCommand | ReadingCommand | CardCommand | ChangeCommand | GitCommand | ForkCommand | ShellCommand | CorrectionCommand | EnforcementCommand | RuleCommand | HookCommand | HistoryCommand | ProjectCommand | RuleFileCommand | FileCommand | WebCommand | WindowCommand;

/**
 * A comment on a plan.
 */
export type Comment = { 
/**
 * The selected text, or nothing for a remark on the whole plan.
 */
passage: string | null, text: string, };

export type Commit = { hash: string, subject: string, };

/**
 * A commit, and the notice of it in its session.
 */
export type CommitLink = { session: SessionId, item: ItemId, position: number, hash: string, subject: string, };

export type CommitPreview = { files: Array<UncommittedFile>, 
/**
 * Set if the commit would conclude a merge: git's message for that.
 */
mergeMessage: string | null, 
/**
 * The submodules that have uncommitted changes of their own.
 */
dirtySubmodules: Array<string>, };

export type Correction = { id: CorrectionId, cause: Cause, 
/**
 * What the user did, such as "Denied `npm install`".
 */
deed: string, 
/**
 * What the user said about it.
 */
words: string | null, };

/**
 * Correcting an agent, and making rules of it. The preference `observing`, when false, keeps turns
 * and corrections from being recorded.
 */
export type CorrectionCommand = { "type": "correct", turn: TurnId, text: string, } | { "type": "denyWithReason", item: ItemId, reason: string, } | { "type": "takeBackCorrection", correction: CorrectionId, } | { "type": "dismissOffer", correction: CorrectionId, } | { "type": "makeRule", source: RuleSource, text: string, everywhere: boolean, guards?: Array<Guard>, } | { "type": "addGuards", source: RuleSource, rule: number, guards: Array<Guard>, } | { "type": "draftRule", source: RuleSource, } | { "type": "draftGuards", rule: number | null, };

export type CorrectionId = string;

export type Cost = { amount: number, currency: string, };

export type Delivery = "waiting" | "sending" | "delivered" | "not_sent" | "uncertain" | "resent" | "handed_over";

/**
 * A browser that has signed in.
 */
export type Device = { id: string, name: string, seenAt: string, connected: boolean, };

/**
 * What helps to find out why an agent misbehaves. It covers the time since the agent last started.
 */
export type Diagnostics = { running: boolean, 
/**
 * Frond's own MCP servers.
 */
servers: Array<ServerStatus>, stderr: Array<string>, 
/**
 * Lines on stdout that were not protocol messages.
 */
strayOutput: Array<string>, };

/**
 * A changed passage, ready to draw.
 */
export type Diff = { path: string, added: number, removed: number, lines: Array<DiffLine>, 
/**
 * For each of `lines`, its number in the file, if the whole file is known. A gap has 0.
 */
numbers?: Array<number>, };

export type DiffLine = { "kind": "same", text: string, } | { "kind": "added", text: string, } | { "kind": "removed", text: string, } | { "kind": "gap" };

export type Direction = "earlier" | "later" | "fill";

/**
 * One version of a document, for the editor.
 */
export type Document = { key: DocumentKey, path: string, 
/**
 * The whole file, front matter included, with `\n` line ends.
 */
text: string, 
/**
 * SHA-256 of the file's bytes. Saving, approving and accepting name the version they mean by it.
 */
hash: string, problem: Problem | null, 
/**
 * How it differs from the plan as last reviewed, or from the entry as last accepted.
 */
changes: Diff | null, 
/**
 * The kinds of secret that it seems to hold.
 */
secrets: Array<string>, 
/**
 * An entry's status, as the list of entries shows it.
 */
entry: EntryRow | null, };

/**
 * A plan or a knowledge entry of some project.
 */
export type DocumentKey = { kind: DocumentKind, 
/**
 * The file's stem: a plan's slug or an entry's name.
 */
name: string, };

export type DocumentKind = "plan" | "entry";

/**
 * Why undoing a change could take away more than the agent's work.
 */
export type Doubt = "also_edited" | "moved_in" | "outside" | "later";

/**
 * From the mildest to the strictest. The strictest match wins.
 */
export type Effect = "allow" | "ask" | "deny";

/**
 * The user's answers to what guards did in a session.
 */
export type EnforcementCommand = { "type": "allowOnce", item: ItemId, } | { "type": "draftAllowance", item: ItemId, } | { "type": "alwaysAllow", item: ItemId, guards: Array<Guard>, } | { "type": "sendBack", turn: TurnId, breach: number | null, } | { "type": "keepBreach", turn: TurnId, breach: number, };

/**
 * A custom agent or an MCP server, as its form has it.
 */
export type Entry = { name: string, remote: boolean, 
/**
 * The URL if it is remote, else the command.
 */
target: string, args: Array<string>, 
/**
 * Lines of `Header: value` if it is remote, else of `VARIABLE=value`.
 */
values: Array<string>, };

export type EntryRow = { name: string, description: string, status: EntryStatus, 
/**
 * Why it is suspect, unknown or unreadable.
 */
reasons: Array<string>, 
/**
 * The version on disk, unless the file cannot even be opened.
 */
hash: string | null, updatedAt: string | null, 
/**
 * Whether agents get the entry: this version if it is accepted, else the last accepted one.
 */
inUse: boolean, 
/**
 * An agent wrote the waiting version, so it can be discarded. One from outside can only be left unused.
 */
byAgent: boolean, 
/**
 * The kinds of secret that a waiting version seems to hold.
 */
secrets: Array<string>, };

export type EntryStatus = "waiting" | "unreadable" | "suspect" | "unknown" | "active" | "unused";

/**
 * One version of an entry, as the user saw it.
 */
export type EntryVersion = { name: string, hash: string, };

/**
 * An error has a code only if some caller branches on it.
 */
export type ErrorCode = "conflict" | "missing" | "sign_in" | "not_installed" | "untrusted" | "not_restored" | "folder_gone" | "unmerged" | "storage" | "outside" | "risky";

/**
 * What the engine tells a client, in batches of at most one a frame.
 */
export type Event = { "type": "sessions", sessions: Array<Session>, } | { "type": "sessionsGone", sessions: Array<SessionId>, } | { "type": "attention", title: string, text: string, } | { "type": "details", session: SessionId, details: SessionDetails, } | { "type": "range", session: SessionId, from: number, to: number, total: number, } | { "type": "item", session: SessionId, item: ItemView, } | { "type": "turn", session: SessionId, turn: TurnView, } | { "type": "blocks", session: SessionId, item: ItemId, splice: Splice, } | { "type": "changed", topic: Topic, } | { "type": "trouble", message: string, };

export type ExportPreview = { 
/**
 * Of the file that would change, which for a link is its target.
 */
diff: Diff, 
/**
 * The preset agents that read that file.
 */
readers: Array<string>, version: string, };

export type Extent = "nothing" | "part" | "all";

/**
 * A failure in words for the user: what happened and what to do next.
 */
export type Failure = { message: string, code: ErrorCode | null, };

export type Field = { name: string, title: string, description: string | null, required: boolean, input: Input, default: JsonValue | null, };

/**
 * Files in and around a session's folder.
 */
export type FileCommand = { "type": "findFiles", dir: string, query: string, } | { "type": "listFolders", dir: string, } | { "type": "attach", name: string, data: string, } | { "type": "attachedImage", attachment: Attachment, } | { "type": "preview", session: SessionId, path: string, outside: boolean, } | { "type": "isFile", session: SessionId, path: string, } | { "type": "openInEditor", session: SessionId, path: string, line: number | null, };

export type FileDiff = { hunks: Array<Hunk>, 
/**
 * What the lines do not show, such as a change of mode, binary content, or that the rest is left out.
 */
remark: string | null, 
/**
 * All lines of the file as it was left, or as it was if it is deleted. Empty for a very large file.
 */
text: Array<string>, 
/**
 * Data URLs, if it is an image.
 */
images: [string | null, string | null], };

/**
 * Files that the user is asked about for the same reason. Each can be left out.
 */
export type FileGroup = { text: string, 
/**
 * Whether they are undone unless the user says otherwise.
 */
ticked: boolean, paths: Array<string>, };

export type Folders = { path: string, parent: string | null, names: Array<string>, 
/**
 * How many more there are.
 */
unlisted: number, };

/**
 * Going back in a conversation, and asking other agents.
 */
export type ForkCommand = { "type": "rewind", item: ItemId, text: string | null, undo: boolean, answer?: UndoAnswer, } | { "type": "reviewWith", session: SessionId, agent: string, } | { "type": "findings", session: SessionId, } | { "type": "tryWith", message: TryMessage, agents: Array<string>, worktree: NewWorktree, } | { "type": "tries", session: SessionId, } | { "type": "keepTry", session: SessionId, removeOthers: boolean, } | { "type": "tryRecords" };

/**
 * Committing, merging and publishing a session's work. A step is refused while a turn runs in its tree.
 */
export type GitCommand = { "type": "branchStatus", session: SessionId, } | { "type": "previewCommit", session: SessionId, } | { "type": "draftCommitMessage", session: SessionId, paths: Array<string>, } | { "type": "commit", session: SessionId, commit: NewCommit, } | { "type": "merge", session: SessionId, squash: string | null, 
/**
 * Puts the base's uncommitted files that are in the way into git's stash.
 */
stash: boolean, } | { "type": "setBase", session: SessionId, base: string, } | { "type": "resolveConflicts", session: SessionId, } | { "type": "push", session: SessionId, remote: string, } | { "type": "openPullRequest", session: SessionId, remote: string, title: string, body: string, } | { "type": "cancelGit", session: SessionId, } | { "type": "sendGitFailure", session: SessionId, summary: string, output: string, } | { "type": "findCommits", hash: string, } | { "type": "worktreeChoices", dir: string, };

export type GitFailure = { cause: GitFailureCause, summary: string, output: Output, };

export type GitFailureCause = "guards" | "conflict" | "dirty_base" | "program";

/**
 * How a step ended that could be begun.
 */
export type GitOutcome = { failure: GitFailure | null, 
/**
 * The pull request, or the host's page that opens one.
 */
url: string | null, };

/**
 * The part of a rule that can be checked.
 */
export type Guard = { effect: Effect, 
/**
 * It came by import and would allow or run something, so it is off until the user accepts it.
 */
pending?: boolean, } & ({ "kind": "command", pattern: string, } | { "kind": "path", pattern: string, } | { "kind": "code", pattern: string, files?: string, } | { "kind": "run", command: string, files?: string, 
/**
 * The time limit in seconds.
 */
timeout?: number, });

/**
 * What a guard did about a tool call.
 */
export type GuardNote = { 
/**
 * The command or path that matched.
 */
subject: string, state: GuardState, rule: number, text: string, guard: Guard, };

export type GuardState = "stopped" | "allowed_once" | "asked" | "allowed" | "check";

/**
 * What another agent would be given to continue a session's work.
 */
export type Handover = { key: ItemId, recap: string, 
/**
 * The messages that follow the recap: those that never reached the agent, then the queue.
 */
waiting: Array<Prompt>, };

/**
 * The first message of a connection.
 */
export type Hello = { "type": "connect" } | { "type": "resume", 
/**
 * Random, and the same for each of its connections.
 */
client: string, 
/**
 * Whether it takes the arguments of each later `frond`.
 */
window: boolean, } | { "type": "launch" } & Launch | { "type": "stop" };

/**
 * The sessions that agents keep on disk.
 */
export type HistoryCommand = { "type": "findHistory" } | { "type": "importHistory" } | { "type": "cancelImport" } | { "type": "importState" } | { "type": "followHistory", on: boolean, } | { "type": "terminalSession", session: SessionId, };

/**
 * A message, or a call's command and paths, that holds what was searched for.
 */
export type Hit = { session: SessionId, item: ItemId, position: number, byUser: boolean, isCall: boolean, at: string, 
/**
 * The first match with the text around it, on one line.
 */
before: string, matched: string, after: string, };

/**
 * The hooks through which agents ask Frond before a call.
 */
export type HookCommand = { "type": "enforcement" } | { "type": "terminalHooks" } | { "type": "setTerminalHooks", installed: boolean, };

export type Hunk = { 
/**
 * The numbers of its first line, from 1.
 */
oldStart: number, newStart: number, lines: Array<DiffLine>, undone: boolean, 
/**
 * For each line, the start and the end of the words that differ from its counterpart, in UTF-16 units.
 */
words: Array<Array<[number, number]>>, };

export type Image = { mediaType: string, 
/**
 * Base64.
 */
data: string, };

export type ImportProblem = { path: string, message: string, };

/**
 * Counts the files that have changed since they were last read.
 */
export type ImportProgress = { done: number, total: number, };

export type ImportState = { 
/**
 * Set while an import that the user asked for runs.
 */
progress: ImportProgress | null, 
/**
 * That of the latest such import.
 */
summary: ImportSummary | null, 
/**
 * New and growing sessions are imported as they are written.
 */
following: boolean, };

export type ImportSummary = { 
/**
 * New sessions.
 */
imported: number, 
/**
 * The same, by agent.
 */
agents: { [key in string]: number }, 
/**
 * Sessions that were there, and have grown.
 */
updated: number, prompts: number, toolCalls: number, 
/**
 * Denials and interruptions.
 */
corrections: number, 
/**
 * The files of subagents, and of sessions that began in Frond or were deleted there.
 */
leftOut: number, 
/**
 * How many records of each unknown type were passed over.
 */
unknownRecords: { [key in string]: number }, 
/**
 * The folders of new sessions that are not there any more.
 */
missingFolders: Array<string>, 
/**
 * The first hundred.
 */
problems: Array<ImportProblem>, moreProblems: number, cancelled: boolean, };

export type Input = { "kind": "text", 
/**
 * In characters.
 */
length: Bounds, 
/**
 * A regular expression that must match somewhere in the text.
 */
pattern: string | null, 
/**
 * As JSON Schema names it, such as `email`.
 */
format: string | null, } | { "kind": "number", whole: boolean, minimum: number | null, maximum: number | null, } | { "kind": "switch" } | { "kind": "one", choices: Array<Choice>, } | { "kind": "several", choices: Array<Choice>, count: Bounds, };

/**
 * A complete tag that proposes nothing valid.
 */
export type InvalidTag = { 
/**
 * The `type` attribute as written, if there was one.
 */
typeName: string | null, error: TagError, 
/**
 * What is wrong, in words for both the user and the agent.
 */
reason: string, 
/**
 * The whole tag as the agent wrote it.
 */
source: string, };

export type ItemId = string;

/**
 * A transcript item, ready to draw.
 */
export type ItemView = { id: ItemId, position: number, turn: TurnId | null, at: string, body: BodyView, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

/**
 * A page of a project's knowledge entries.
 */
export type Knowledge = { 
/**
 * Entries that need the user's attention come first.
 */
entries: Array<EntryRow>, 
/**
 * How many entries match the search, by status.
 */
counts: { [key in EntryStatus]?: number }, 
/**
 * Whether git may see `.frond`.
 */
shared: boolean, };

/**
 * What the command line asked the window to open.
 */
export type Launch = { dir: string | null, agent: string | null, };

export type LineComment = { path: string, 
/**
 * In the file as it was if the line is `removed`, else as the agent left it.
 */
line: number, removed: boolean, 
/**
 * The line's own text.
 */
code: string, text: string, };

export type ListedEntry = { name: string, 
/**
 * Absent if it cannot be read.
 */
entry: Entry | null, 
/**
 * Why it is not used.
 */
problem: string | null, };

export type Location = { path: string, line: number | null, };

export type McpCall = { server: string, tool: string, };

export type NewCommit = { paths: Array<string>, message: string, 
/**
 * Commits each file whole.
 */
withOtherEdits: boolean, despiteGuards: boolean, };

export type NewEntry = { name: string, description: string, entryType: "project" | "reference" | "feedback", body: string, };

/**
 * A new git worktree, on a branch of its own, for a session to work in.
 */
export type NewWorktree = { 
/**
 * By default it is named after the first message.
 */
branch?: string, 
/**
 * The local branch to start from. By default, what the folder has checked out.
 */
base?: string, 
/**
 * The ignored files to copy into it.
 */
copy?: Array<string>, 
/**
 * A shell command that runs in it before the agent starts.
 */
setup: string | null, };

export type Notice = { level: NoticeLevel, text: string, 
/**
 * Raw output that explains it, such as the agent's last stderr.
 */
detail: string | null, 
/**
 * What to offer while this is the session's last item.
 */
remedy: Remedy | null, 
/**
 * The session in which the work went on, or from which it came.
 */
continuedIn: SessionId | null, commit?: Commit, };

export type NoticeLevel = "info" | "warning" | "error";

export type OptionCategory = "mode" | "model" | "effort" | "other";

export type OptionValue = string | boolean;

export type OtherEdits = "separable" | "overlapping";

/**
 * What a tool printed or returned.
 */
export type Output = { 
/**
 * Safe to insert in a `<pre>`. Its spans have the classes `bold`, `dim`, `italic`, `underline` and `ansi-0` to `ansi-15`.
 * In the output of a failure, a `<mark>` holds the line that first shows it.
 */
html: string, 
/**
 * Its middle is left out. Ask `wholeOutput` for all of it.
 */
cut: boolean, };

/**
 * A message that the user wrote.
 */
export type OwnPrompt = { session: SessionId, item: ItemId, position: number, text: string, };

export type PastMatch = { session: SessionId, item: ItemId, position: number, agent: string, at: string, subject: string, };

/**
 * What some guards would have stopped in the user's past sessions.
 */
export type PastMatches = { 
/**
 * How many of the latest calls were looked at.
 */
searched: number, count: number, 
/**
 * The newest few.
 */
examples: Array<PastMatch>, };

export type Permission = { options: Array<PermissionOption>, answer: PermissionAnswer, };

export type PermissionAnswer = { "state": "waiting" } | { "state": "chosen", option: string, } | { "state": "cancelled" };

export type PermissionKind = "allow_once" | "allow_always" | "reject_once" | "reject_always";

export type PermissionOption = { id: string, name: string, kind: PermissionKind, };

export type PlanLink = { slug: string, goal: string, 
/**
 * Nothing if its file is missing or cannot be read.
 */
approved: boolean | null, };

/**
 * A preset is not installed if it has neither `found_at` nor `version`.
 */
export type PresetStatus = { name: string, 
/**
 * Where it is on the PATH. Frond does not update such a copy.
 */
foundAt: string | null, version: string | null, 
/**
 * The version that Frond is tested with.
 */
pinned: string, };

export type Preview = { path: string, 
/**
 * One code block, in runs.
 */
blocks: Array<Block>, };

/**
 * Why a file cannot be read as a plan or an entry.
 */
export type Problem = { line: number, cause: string, };

export type Project = { id: ProjectId, 
/**
 * The normalised git remote, else the canonical path. JFYI knows the project by it.
 */
key: string, name: string, 
/**
 * The main checkout, which holds `.frond`.
 */
root: string, };

/**
 * A project's tasks, plans and knowledge.
 */
export type ProjectCommand = { "type": "listProjects" } | { "type": "lineage", project: ProjectId, 
/**
 * Only the newest so many.
 */
limit?: number, } | { "type": "listTasks", project: ProjectId, search: string, closed: boolean | null, limit: number, 
/**
 * A task to list first if it is not among those.
 */
including: TaskId | null, } | { "type": "createTask", project: ProjectId, text: TaskText, } | { "type": "editTask", task: TaskId, text: TaskText, } | { "type": "closeTask", task: TaskId, closed: boolean, } | { "type": "listKnowledge", project: ProjectId, search: string, status: EntryStatus | null, limit: number, } | { "type": "createEntry", project: ProjectId, entry: NewEntry, } | { "type": "acceptEntries", project: ProjectId, versions: Array<EntryVersion>, } | { "type": "discardEntry", project: ProjectId, version: EntryVersion, } | { "type": "deleteEntry", project: ProjectId, version: EntryVersion, } | { "type": "undoRemoval", project: ProjectId, removal: Removal, } | { "type": "renewEntry", project: ProjectId, version: EntryVersion, } | { "type": "recheckEntry", project: ProjectId, name: string, } | { "type": "shareFolder", project: ProjectId, shared: boolean, } | { "type": "readDocument", project: ProjectId, key: DocumentKey, } | { "type": "saveDocument", project: ProjectId, key: DocumentKey, text: string, base: string | null, };

export type ProjectId = string;

/**
 * The user's answer to whether Gemini may trust a project's folder and its worktrees.
 */
export type ProjectTrust = { root: string, trusted: boolean, };

/**
 * A message to the agent.
 */
export type Prompt = { text: string, 
/**
 * Set when Frond wrote the text for a confirmed card: the one line to show in its place.
 */
label: string | null, attachments: Array<Attachment>, 
/**
 * The mode that the agent is switched to first.
 */
mode: string | null, delivery: Delivery, 
/**
 * It was added to a turn that was running.
 */
steering?: boolean, };

/**
 * A form that the agent asks the user to fill in.
 */
export type Question = { message: string, fields: Array<Field>, 
/**
 * Nothing while the agent waits.
 */
answer: Answer | null, };

/**
 * A message that waits for its turn. It keeps its id when it enters the transcript.
 */
export type Queued = { id: ItemId, prompt: Prompt, };

/**
 * A limit of the user's account.
 */
export type Quota = { 
/**
 * Such as "5-hour limit".
 */
name: string, 
/**
 * From 0 to 1.
 */
used: number | null, resetsAt: string | null, state: QuotaState, };

export type QuotaState = "open" | "near" | "reached";

/**
 * What the user said or denied, and where.
 */
export type Quote = { text: string, 
/**
 * The text is a command that the user denied, and not their words.
 */
denied: boolean, session: SessionId, item: ItemId, position: number, at: string, source: RuleSource, };

export type RailCard = { id: ItemId, position: number, card: Card, };

/**
 * Reading and searching transcripts.
 */
export type ReadingCommand = { "type": "view", session: SessionId | null, around: number | null, } | { "type": "page", direction: Direction, } | { "type": "itemAt", session: SessionId, position: number, } | { "type": "highlight", item: ItemId, block: number, } | { "type": "images", item: ItemId, } | { "type": "wholeOutput", item: ItemId, } | { "type": "replyText", item: ItemId, } | { "type": "search", text: string, limit: number, filter?: SearchFilter, } | { "type": "find", session: SessionId, text: string, filter?: SearchFilter, } | { "type": "ownPrompts", session: SessionId | null, limit: number, } | { "type": "render", text: string, } | { "type": "compare", old: string, new: string, } | { "type": "sessionMarkdown", session: SessionId, };

export type Redo = "agents_changes" | "later_edits";

/**
 * An agent of the ACP registry that is no preset.
 */
export type RegistryAgent = { id: string, name: string, version: string, description: string, 
/**
 * What installing it would do, in words. Absent if it has no build for this system.
 */
installation: string | null, 
/**
 * The version that Frond has installed.
 */
installed: string | null, };

/**
 * What the user can do about an error. The turn is retried after each of these.
 */
export type Remedy = "retry" | "sign_in" | "install" | "relink" | "trust" | "recap";

/**
 * A version that was discarded or deleted, and can be brought back.
 */
export type Removal = { removed: EntryVersion, 
/**
 * The hash of what took its place, if anything did.
 */
replacement: string | null, };

export type Reply = { "type": "done" } | { "type": "listAgents", "value": Agents } | { "type": "readSettings", "value": SettingsView } | { "type": "listRegistry", "value": Array<RegistryAgent> } | { "type": "installProgress", "value": string | null } | { "type": "signInMethods", "value": Array<SignInChoice> } | { "type": "terminalOutput", "value": Array<number> } | { "type": "openWorkspace", "value": Workspace | null } | { "type": "prepareSession", "value": SessionId } | { "type": "startSession", "value": SessionId } | { "type": "startTour", "value": SessionId } | { "type": "previewHandover", "value": Handover } | { "type": "handOver", "value": SessionId } | { "type": "worktreeLosses", "value": Array<string> } | { "type": "diagnostics", "value": Diagnostics } | { "type": "images", "value": Array<string> } | { "type": "wholeOutput", "value": Array<string> } | { "type": "replyText", "value": string } | { "type": "search", "value": Array<Hit> } | { "type": "find", "value": Array<Hit> } | { "type": "ownPrompts", "value": Array<OwnPrompt> } | { "type": "findFiles", "value": Array<string> } | { "type": "attach", "value": Attachment } | { "type": "attachedImage", "value": string } | { "type": "preview", "value": Preview } | { "type": "isFile", "value": boolean } | { "type": "openCard", "value": Document } | { "type": "review", "value": Review } | { "type": "undoQuestion", "value": UndoQuestion } | { "type": "fileDiff", "value": FileDiff } | { "type": "undoSinceQuestion", "value": UndoQuestion } | { "type": "colour", "value": Array<Array<Token>> } | { "type": "branchStatus", "value": BranchStatus | null } | { "type": "previewCommit", "value": CommitPreview } | { "type": "draftCommitMessage", "value": string } | { "type": "commit", "value": GitOutcome } | { "type": "merge", "value": GitOutcome } | { "type": "resolveConflicts", "value": GitOutcome } | { "type": "push", "value": GitOutcome } | { "type": "openPullRequest", "value": GitOutcome } | { "type": "findCommits", "value": Array<CommitLink> } | { "type": "worktreeChoices", "value": WorktreeChoices } | { "type": "rewind", "value": SessionId } | { "type": "reviewWith", "value": SessionId } | { "type": "findings", "value": Array<LineComment> } | { "type": "tryWith", "value": SessionId } | { "type": "tries", "value": Tries } | { "type": "tryRecords", "value": Array<TryRecord> } | { "type": "shellOutput", "value": ShellOutput } | { "type": "listProjects", "value": Array<Project> } | { "type": "lineage", "value": Array<Subject> } | { "type": "listTasks", "value": Tasks } | { "type": "createTask", "value": TaskId } | { "type": "told", "value": Array<SentBriefing> } | { "type": "listKnowledge", "value": Knowledge } | { "type": "createEntry", "value": Document } | { "type": "discardEntry", "value": Removal | null } | { "type": "deleteEntry", "value": Removal } | { "type": "recheckEntry", "value": SessionId } | { "type": "readDocument", "value": Document } | { "type": "saveDocument", "value": Document } | { "type": "render", "value": Array<Block> } | { "type": "compare", "value": Diff } | { "type": "previewImport", "value": Array<RuleCandidate> } | { "type": "previewExport", "value": ExportPreview } | { "type": "draftAllowance", "value": Array<Guard> } | { "type": "draftGuards", "value": SessionId } | { "type": "draftRule", "value": RuleDraft } | { "type": "ruleRecords", "value": Array<RuleRecord> } | { "type": "pastMatches", "value": PastMatches } | { "type": "enforcement", "value": Array<AgentEnforcement> } | { "type": "terminalHooks", "value": Array<TerminalHook> } | { "type": "suggestRules", "value": Array<Suggestion> } | { "type": "findHistory", "value": { [key in string]: number } } | { "type": "importHistory", "value": ImportSummary } | { "type": "importState", "value": ImportState } | { "type": "terminalSession", "value": TerminalSession | null } | { "type": "itemAt", "value": ItemId } | { "type": "listFolders", "value": Folders } | { "type": "sessionMarkdown", "value": string } | { "type": "webAccess", "value": WebAccess } | { "type": "signInLink", "value": SignInLink } | { "type": "jfyi", "value": RestReply } | { "type": "preferences", "value": { [key in string]: JsonValue } };

/**
 * Requests run side by side, so a client that needs an order waits for each reply. Only those that
 * move its view keep their order.
 */
export type Request = { 
/**
 * Chosen by the client, to tell the replies apart.
 */
id: number, command: Command, 
/**
 * The requests whose answers have arrived, and that will not be sent again.
 */
answered?: Array<number>, };

export type RestReply = { status: number, body: JsonValue, };

/**
 * The files that a turn or a session changed.
 */
export type Review = { 
/**
 * The folder that the paths start from.
 */
root: string, files: Array<ChangedFile>, redo: Redo | null, 
/**
 * Empty for a whole session, whose lines are numbered differently.
 */
breaches: Array<Breach>, 
/**
 * It holds the changes of a turn that still runs.
 */
running: boolean, 
/**
 * Why nothing can be reviewed or undone: the folder is too large, or the snapshots were pruned.
 */
unavailable: string | null, 
/**
 * Edits that are known to have happened, and that Undo leaves as they are.
 */
unrestorable: Array<Unrestorable>, 
/**
 * A command of the turn still runs, and may change more.
 */
waiting: boolean, 
/**
 * Frond ended during the turn and compared the files later, so later work may be among them.
 */
interrupted: boolean, };

/**
 * A list item of an instruction file.
 */
export type RuleCandidate = { text: string, 
/**
 * The heading that it stands under.
 */
heading: string | null, isRule: boolean, };

/**
 * What guards did or would have done, and suggested rules. Rules are edited and tried through
 * JFYI's routes.
 */
export type RuleCommand = { "type": "ruleRecords" } | { "type": "pastMatches", guards: Array<Guard>, project: string | null, } | { "type": "suggestRules" } | { "type": "acceptSuggestion", keys: Array<string>, source: RuleSource, text: string, everywhere: boolean, guards: Array<Guard>, } | { "type": "dismissSuggestion", keys: Array<string>, };

export type RuleDraft = { text: string, guards: Array<Guard>, };

export type RuleFile = "AGENTS.md" | "CLAUDE.md";

/**
 * Moves rules between the profile and an instruction file at the root of a project's main checkout.
 */
export type RuleFileCommand = { "type": "previewImport", project: ProjectId, file: RuleFile, } | { "type": "importRules", project: ProjectId, texts: Array<string>, everywhere: boolean, } | { "type": "previewExport", project: ProjectId, file: RuleFile, global: boolean, } | { "type": "exportRules", project: ProjectId, file: RuleFile, global: boolean, version: string, };

/**
 * A rule that the user may make of what they last said or did in a session.
 */
export type RuleOffer = { 
/**
 * The source to give `makeRule` and `dismissOffer`. For a plain message it is the message's id.
 */
correction: CorrectionId, text: string, guards: Array<Guard>, 
/**
 * Set if `text` is a rule already, which lacks the guards.
 */
rule: number | null, 
/**
 * It is offered because the user has made the same correction before.
 */
repeated: boolean, };

/**
 * What the guards of one rule have done, in Frond and in terminals.
 */
export type RuleRecord = { rule: number, agents: Array<AgentCounts>, 
/**
 * The guards that were overridden at least three times, and in a third of the cases or more.
 */
oftenOverridden: Array<Guard>, stops: number, breaches: number, overrides: number, };

export type RuleSource = { "correction": CorrectionId } | { "message": ItemId };

/**
 * Narrows a search down. What is left out does not.
 */
export type SearchFilter = { 
/**
 * A project's key.
 */
project?: string, agent?: string, 
/**
 * Only calls, or only messages.
 */
calls?: boolean, since?: string, before?: string, };

/**
 * Text that must not reach a log.
 */
export type Secret = string;

export type Section = "agents" | "servers";

/**
 * Text that Frond sent the agent besides the user's words, exactly as it was sent.
 */
export type SentBriefing = { at: string, 
/**
 * False if it was put in front of one of the user's messages.
 */
asSystemPrompt: boolean, text: string, };

export type ServerMessage = { "type": "reply", id: number, reply: Reply, } | { "type": "failure", id: number | null, error: Failure, } | { "type": "events", events: Array<Event>, } | { "type": "welcome", 
/**
 * Names the commands and events that the engine knows.
 */
contract: string, 
/**
 * The name of the engine's machine.
 */
machine: string, 
/**
 * Whether it remembers which of this client's requests it has carried out.
 */
resumed: boolean, } | { "type": "launch" } & Launch | { "type": "pong" };

export type ServerStatus = { name: string, 
/**
 * True only once the agent has really spoken to it.
 */
connected: boolean, };

/**
 * A row of the session list.
 */
export type Session = { id: SessionId, title: string, agent: string, project: Project, dir: string, 
/**
 * The git worktree that Frond made for it, until that is removed.
 */
worktree: string | null, activity: Activity, 
/**
 * Set once a busy agent has sent nothing for a while: when it was last heard.
 */
silentSince: string | null, 
/**
 * Messages wait for the user to resume the queue.
 */
queuePaused: boolean, pinned: boolean, archived: boolean, 
/**
 * A turn has ended since the user last looked.
 */
unseen: boolean, 
/**
 * When a turn last began or ended.
 */
updatedAt: string, 
/**
 * All cards that wait for the user.
 */
pendingCards: number, 
/**
 * The pending cards that ask for a plan's approval.
 */
pendingPlans: number, 
/**
 * It began outside Frond.
 */
imported: boolean, };

/**
 * Starting, organising and deleting sessions.
 */
export type SessionCommand = { "type": "openWorkspace", dir: string | null, } | { "type": "prepareSession", dir: string, agent: string, } | { "type": "startSession", dir: string, agent: string, text: string, attachments?: Array<Attachment>, task?: TaskId, worktree?: NewWorktree, } | { "type": "startTour" } | { "type": "previewHandover", session: SessionId, } | { "type": "handOver", session: SessionId, key: ItemId, agent: string, recap: string, } | { "type": "renameSession", session: SessionId, title: string, } | { "type": "pinSession", session: SessionId, pinned: boolean, } | { "type": "archiveSession", session: SessionId, archived: boolean, } | { "type": "deleteSession", session: SessionId, } | { "type": "worktreeLosses", session: SessionId, } | { "type": "removeWorktree", session: SessionId, force: boolean, } | { "type": "forgetAgentSession", session: SessionId, } | { "type": "relink", session: SessionId, dir: string, };

/**
 * What surrounds the transcript of the open session.
 */
export type SessionDetails = { task: Task | null, 
/**
 * The pending knowledge and rule cards, oldest first.
 */
rail: Array<RailCard>, agenda: Array<AgendaEntry>, queue: Array<Queued>, 
/**
 * After a Stop or a failure the queue waits for the user.
 */
queuePaused: boolean, 
/**
 * Set while the agent is in a read-only mode: the modes that it can implement a plan in.
 */
readOnly: Array<Choice> | null, told: BriefingCounts | null, report: AgentReport, offer: RuleOffer | null, 
/**
 * Set while the folder's first snapshot is taken, which the first message waits for.
 */
snapshot: SnapshotProgress | null, 
/**
 * The session whose changes this one reviews.
 */
reviews: SessionId | null, 
/**
 * It is one of several tries, none of which has been kept yet.
 */
isTry: boolean, };

export type SessionId = string;

/**
 * What the Settings page shows.
 */
export type SettingsView = { path: string, 
/**
 * Why `settings.json` cannot be read.
 */
problem: string | null, 
/**
 * Why the login shell's variables are missing.
 */
environmentProblem: string | null, presets: Array<PresetStatus>, agents: Array<ListedEntry>, servers: Array<ListedEntry>, editor: string, trust: Array<ProjectTrust>, };

/**
 * The user's shell in a session's folder. It lasts until it exits or the engine closes.
 */
export type ShellCommand = { "type": "openShell", session: SessionId, columns: number, rows: number, } | { "type": "resizeShell", session: SessionId, columns: number, rows: number, } | { "type": "shellOutput", session: SessionId, from: number, } | { "type": "shellInput", session: SessionId, text: Secret, };

export type ShellOutput = { 
/**
 * Base64. Only the latest output is kept, so it may begin later than was asked for.
 */
data: string, 
/**
 * How many bytes the shell has printed.
 */
end: number, exited: boolean, };

export type SignInChoice = { id: string, name: string, description: string | null, kind: SignInKind, 
/**
 * What the user loses by choosing it.
 */
warning: string | null, };

export type SignInKind = "terminal" | "stored_key" | "held_key" | "agent";

/**
 * It signs one browser in.
 */
export type SignInLink = { url: string, minutes: number, 
/**
 * The rows of its QR code, with `#` for a dark square.
 */
code: Array<string>, };

export type SlashCommand = { 
/**
 * Without the slash.
 */
name: string, description: string, 
/**
 * What to type after it, if it takes anything.
 */
hint: string | null, };

/**
 * How many of a folder's files its first snapshot has copied.
 */
export type SnapshotProgress = { done: number, total: number, };

/**
 * Replaces `remove` blocks, starting at `from`, with `insert`.
 */
export type Splice = { from: number, remove: number, insert: Array<Block>, };

/**
 * A task, or a chat that made a plan, with the sessions that worked on it.
 */
export type Subject = { id: SubjectId, origin: SubjectOrigin, task: Task | null, 
/**
 * Oldest first.
 */
sessions: Array<SubjectSession>, };

export type SubjectId = string;

export type SubjectOrigin = "task" | "chat";

export type SubjectSession = { session: Session, plans: Array<PlanLink>, 
/**
 * The first few of the `changed_count` files that its turns changed, less what was undone.
 */
changedFiles: Array<string>, changedCount: number, commits: Array<CommitLink>, };

export type Suggestion = { text: string, guards: Array<Guard>, 
/**
 * The project's key, or none if it was said in several projects.
 */
project: string | null, 
/**
 * In how many sessions it was said.
 */
sessions: number, 
/**
 * The first few. The one that `text` comes from leads, and the others follow newest first.
 */
quotes: Array<Quote>, 
/**
 * One for each of its wordings. Once settled, no suggestion with any of them is made again.
 */
keys: Array<string>, };

export type TagError = "unexpected_attribute" | "missing_type" | "invalid_type_name" | "unknown_type" | "invalid_json" | "invalid_payload";

export type Task = { id: TaskId, project: ProjectId, title: string, 
/**
 * Markdown.
 */
description: string, closed: boolean, createdAt: string, };

export type TaskId = string;

/**
 * The part of a task that the user writes.
 */
export type TaskText = { title: string, description: string, };

/**
 * A page of a project's tasks.
 */
export type Tasks = { 
/**
 * The subjects of the tasks on this page.
 */
subjects: Array<Subject>, 
/**
 * How many open and closed tasks match the search.
 */
open: number, closed: number, };

/**
 * Frond's hook in one agent's own settings.
 */
export type TerminalHook = { agent: string, 
/**
 * The settings file.
 */
path: string, installed: boolean, 
/**
 * What installing would change in the file. Beside `installed`, it means that the hook is
 * that of another Frond or data folder.
 */
preview: Diff | null, 
/**
 * Why the file cannot be changed.
 */
problem: string | null, 
/**
 * What else the agent needs before it runs the hook.
 */
remark: string | null, };

/**
 * A session as the agent's own program knows it.
 */
export type TerminalSession = { 
/**
 * The shell command that continues it in a terminal.
 */
command: string, seemsRunning: boolean, };

/**
 * The end of a stretch of a line, in UTF-16 units, and its class as in Markdown's code.
 */
export type Token = [number, string];

export type ToolCall = { 
/**
 * The agent's id for the call.
 */
callId: string, 
/**
 * The id of the call that started the subagent which made this one.
 */
parent: string | null, title: string, toolKind: ToolKind, status: ToolStatus, 
/**
 * The command line, if the call runs one.
 */
command: string | null, 
/**
 * The arguments as indented JSON, if there are any.
 */
input: string | null, content: Array<ToolContent>, 
/**
 * What the command printed, for agents that stream it beside the content.
 */
terminalOutput: string, exitCode: number | null, locations: Array<Location>, 
/**
 * Set only from structured fields, never from the title.
 */
mcp: McpCall | null, permission: Permission | null, guard?: GuardNote, 
/**
 * The user has denied the same call before, in this project.
 */
deniedBefore?: boolean, };

export type ToolContent = { "kind": "image" } & Image | { "kind": "text", text: string, } | { "kind": "diff", path: string, old: string | null, new: string, };

export type ToolKind = "read" | "edit" | "delete" | "move" | "search" | "execute" | "think" | "fetch" | "switch_mode" | "other";

export type ToolStatus = "running" | "completed" | "failed" | "cancelled";

export type Topic = "lineage" | "documents" | "changes" | "profile" | "import" | "suggestions" | "git" | "web" | "drafts";

export type Tries = { message: string, tries: Array<Try>, };

export type Try = { session: Session, 
/**
 * The turn of the message, once that has begun.
 */
firstTurn: TurnId | null, 
/**
 * `None` until the user has kept one.
 */
kept: boolean | null, 
/**
 * How long its turns have taken, with their waits for the user.
 */
seconds: number, cost: Cost | null, 
/**
 * How many calls guards stopped, and how many breaches they found afterwards.
 */
stops: number, breaches: number, 
/**
 * Its latest turn failed, or was cut short.
 */
unfinished: boolean, 
/**
 * The agent's last message, or why there is none.
 */
lastWord: string, };

export type TryMessage = { "kind": "sent", item: ItemId, } | { "kind": "next", session: SessionId, text: string, attachments: Array<Attachment>, } | { "kind": "first", dir: string, task: TaskId | null, text: string, attachments: Array<Attachment>, };

/**
 * How an agent fared in the comparisons that the user has decided.
 */
export type TryRecord = { agent: string, tries: number, kept: number, };

/**
 * Sending messages to a session's agent, and answering its requests.
 */
export type TurnCommand = { "type": "send", session: SessionId, text: string, attachments?: Array<Attachment>, 
/**
 * Interrupts a running turn in place of waiting for it.
 */
now?: boolean, } | { "type": "steer", session: SessionId, text: string, attachments: Array<Attachment>, } | { "type": "steerQueued", item: ItemId, } | { "type": "commentOnPlan", item: ItemId, comments: Array<Comment>, } | { "type": "resend", item: ItemId, } | { "type": "retry", session: SessionId, } | { "type": "stop", session: SessionId, } | { "type": "resumeQueue", session: SessionId, } | { "type": "editQueued", item: ItemId, text: string, } | { "type": "sendQueuedNow", item: ItemId, } | { "type": "removeQueued", item: ItemId, } | { "type": "answerPermission", item: ItemId, option: string, } | { "type": "answerQuestion", item: ItemId, answer: Answer, } | { "type": "setOption", session: SessionId, option: string, value: OptionValue, } | { "type": "diagnostics", session: SessionId, } | { "type": "told", session: SessionId, };

export type TurnId = string;

/**
 * What is shown under a turn.
 */
export type TurnView = { id: TurnId, 
/**
 * False while it runs, and if its message never reached the agent.
 */
correctable: boolean, 
/**
 * The message that began it. An imported turn may have none.
 */
message: ItemId | null, 
/**
 * Nothing if it left the files alone.
 */
changes: ChangeSummary | null, 
/**
 * Oldest first.
 */
corrections: Array<Correction>, breaches: Array<Breach>, };

export type UncommittedFile = { path: string, kind: ChangeKind, ofSession: boolean, staged: boolean, 
/**
 * It is part of the merge that the commit concludes.
 */
required: boolean, 
/**
 * Set if it also has uncommitted changes that the session did not make.
 */
otherEdits: OtherEdits | null, };

export type UndoAnswer = { 
/**
 * The id of the question that the user saw.
 */
question: string, leaveOut: Array<string>, };

/**
 * What the user must see before an undo.
 */
export type UndoQuestion = { id: string, 
/**
 * Sentences about the undo as a whole.
 */
reasons: Array<string>, groups: Array<FileGroup>, 
/**
 * How many more files are undone, about which there is no question.
 */
others: number, };

export type Unrestorable = { path: string, reason: string, };

/**
 * How full the agent's context is, in tokens, and what the session has cost.
 */
export type Usage = { used: number, size: number, cost: Cost | null, quota?: Quota, };

export type WebAccess = { 
/**
 * Where browsers reach it, while it is on.
 */
address: string | null, 
/**
 * Those in use, or else the last ones.
 */
options: WebOptions, devices: Array<Device>, };

/**
 * Who can reach the engine from a browser. The program that serves the engine answers these.
 */
export type WebCommand = { "type": "webAccess" } | { "type": "setWebAccess", options: WebOptions | null, } | { "type": "signInLink" } | { "type": "revokeDevice", device: string, };

export type WebOptions = { host: string, 
/**
 * With 0, any that is free.
 */
port: number, 
/**
 * The files of a TLS certificate and its key, as PEM.
 */
cert: string | null, key: string | null, 
/**
 * The address of a proxy in front.
 */
publicUrl: string | null, };

/**
 * What belongs to no session or project.
 */
export type WindowCommand = { "type": "jfyi", method: string, path: string, body: JsonValue | null, } | { "type": "setFocused", focused: boolean, } | { "type": "preferences" } | { "type": "setPreference", key: string, value: JsonValue, } | { "type": "setDraft", key: string, text: string, base: string, };

/**
 * A folder to work in.
 */
export type Workspace = { dir: string, project: Project, branch: string | null, };

/**
 * What a new worktree can be made from.
 */
export type WorktreeChoices = { 
/**
 * The local branches, the latest first.
 */
branches: Array<string>, uncommitted: Array<string>, 
/**
 * The ignored files that are not in an ignored folder.
 */
ignored: Array<string>, };
