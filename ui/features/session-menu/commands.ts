import Archive from "lucide-solid/icons/archive";
import ArrowRightLeft from "lucide-solid/icons/arrow-right-left";
import Copy from "lucide-solid/icons/copy";
import Download from "lucide-solid/icons/download";
import FileDiff from "lucide-solid/icons/file-diff";
import GitBranch from "lucide-solid/icons/git-branch";
import GitCommitHorizontal from "lucide-solid/icons/git-commit-horizontal";
import List from "lucide-solid/icons/list";
import MessageSquareCode from "lucide-solid/icons/message-square-code";
import Pencil from "lucide-solid/icons/pencil";
import Pin from "lucide-solid/icons/pin";
import PinOff from "lucide-solid/icons/pin-off";
import Search from "lucide-solid/icons/search";
import SquareTerminal from "lucide-solid/icons/square-terminal";
import Trash from "lucide-solid/icons/trash";
import { saveFile } from "../../bridge/desktop";
import { ask } from "../../bridge/engine";
import type { Session, SessionId } from "../../bridge/model";
import { copy } from "../../kit/clipboard";
import type { Command } from "../../kit/commands";
import { openFind, openSessionDialog, setPalette } from "../../state/dialogs";
import { dispatch, showError } from "../../state/errors";
import { navigate, openSessionId } from "../../state/navigation";

/** At four bytes each, these still fit the 255 bytes of a file name. */
const NAME_LETTERS = 60;

const sessionMarkdown = (session: SessionId) => ask({ type: "sessionMarkdown", session });

async function saveMarkdown({ id, title }: Session) {
  const stem = [...(title.match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "session")].slice(0, NAME_LETTERS).join("");
  await saveFile("Export to Markdown", `${stem}.md`, await sessionMarkdown(id));
}

const OPEN_SESSION_COMMANDS: Command[] = [
  { name: "Find in this session", Icon: Search, shortcut: "f", run: openFind },
  { name: "Your prompts", Icon: List, shortcut: "p", run: () => setPalette("prompts") },
];

async function terminalCommand({ id, agent }: Session): Promise<string> {
  const known = await ask({ type: "terminalSession", session: id });
  if (!known) throw new Error(`Frond knows no command that continues this session of ${agent} in a terminal.`);
  return known.command;
}

/** What can be done with a session, for its menu and the palette. */
export function sessionCommands(session: Session): Command[] {
  const { id, pinned, archived } = session;
  const archive = () => dispatch({ type: "archiveSession", session: id, archived: !archived });
  return [
    ...(openSessionId() === id ? OPEN_SESSION_COMMANDS : []),
    { name: "Continue with another agent", Icon: ArrowRightLeft, run: () => openSessionDialog(session, "handover") },
    { name: "Review changes", Icon: FileDiff, run: () => navigate({ page: "session", id, pane: "changes" }) },
    { name: "Review with…", Icon: MessageSquareCode, run: () => openSessionDialog(session, "review") },
    {
      name: "Commit and merge",
      Icon: GitCommitHorizontal,
      run: () => navigate({ page: "session", id, pane: "commit" }),
    },
    {
      name: "Terminal",
      Icon: SquareTerminal,
      shortcut: openSessionId() === id ? "`" : undefined,
      run: () => navigate({ page: "session", id, pane: "terminal" }),
    },
    { name: "Rename", Icon: Pencil, run: () => openSessionDialog(session, "rename") },
    {
      name: pinned ? "Unpin" : "Pin",
      Icon: pinned ? PinOff : Pin,
      run: () => dispatch({ type: "pinSession", session: id, pinned: !pinned }),
    },
    {
      name: archived ? "Unarchive" : "Archive",
      Icon: Archive,
      run: () => (archived || session.activity === "idle" ? archive() : openSessionDialog(session, "archive")),
    },
    { name: "Copy as Markdown", Icon: Copy, run: () => copy(sessionMarkdown(id)).catch(showError) },
    { name: "Export to Markdown", Icon: Download, run: () => saveMarkdown(session).catch(showError) },
    {
      name: "Copy the terminal command",
      Icon: Copy,
      run: () => copy(terminalCommand(session)).catch(showError),
    },
    ...(session.worktree
      ? [{ name: "Remove worktree", Icon: GitBranch, run: () => openSessionDialog(session, "worktree") }]
      : []),
    { name: "Delete", Icon: Trash, danger: true, run: () => openSessionDialog(session, "delete") },
  ];
}
