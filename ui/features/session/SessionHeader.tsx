import Activity from "lucide-solid/icons/activity";
import ChevronDown from "lucide-solid/icons/chevron-down";
import FileDiff from "lucide-solid/icons/file-diff";
import SquareTerminal from "lucide-solid/icons/square-terminal";
import { createSignal, Show } from "solid-js";
import type { Task } from "../../bridge/model";
import { Button, IconButton } from "../../kit/Button";
import { pluralize } from "../../kit/format";
import { navigate } from "../../state/navigation";
import { type PaneTarget, useOpenSession } from "../../state/open-session";
import { RenderedMarkdown } from "../../widgets/RenderedMarkdown";
import { BranchChip } from "../git/BranchChip";
import { SessionMenu } from "../session-menu/SessionMenu";

export type PaneKind = "told" | "diagnostics" | "changes" | "commit" | "terminal";

export function SessionHeader(props: { pane: PaneTarget["kind"] | undefined; onToggle: (pane: PaneKind) => void }) {
  const { session, details, branch } = useOpenSession();
  const [expanded, setExpanded] = createSignal(false);

  return (
    <>
      <header class="bar">
        <h1 class="clipped">{session.title}</h1>
        <Show when={session.imported}>
          <span class="chip plain" title={`It began in ${session.agent}'s own program`}>
            Imported
          </span>
        </Show>
        <Show when={branch()}>
          {(status) => (
            <BranchChip status={status()} worktree={session.worktree} onClick={() => props.onToggle("commit")} />
          )}
        </Show>
        <Show when={details.task}>
          {(task) => (
            <button
              type="button"
              class="chip task-chip"
              classList={{ plain: task().closed }}
              aria-expanded={expanded()}
              onClick={() => setExpanded(!expanded())}
            >
              <span class="clipped">
                {task().closed ? "Closed task" : "Task"}
                <span>: {task().title}</span>
              </span>
              <ChevronDown />
            </button>
          )}
        </Show>
        <div class="session-tools">
          <Show when={details.told}>
            {(told) => (
              <button
                type="button"
                class="briefing hint"
                title="Read what the agent was told"
                onClick={() => props.onToggle("told")}
              >
                Agent knows {pluralize(told().rules, "rule")}
                <Show when={told().entries > 0}>
                  <span>, {pluralize(told().entries, "fact")}</span>
                </Show>
                <Show when={told().rulesLeftOut > 0}>
                  <strong> · {pluralize(told().rulesLeftOut, "rule")} left out</strong>
                </Show>
              </button>
            )}
          </Show>
          <Show when={branch()?.dirtyOfSession && props.pane !== "commit"}>
            <Button look="quiet" onClick={() => props.onToggle("commit")}>
              Commit
            </Button>
          </Show>
          <IconButton label="Show changes" onClick={() => props.onToggle("changes")}>
            <FileDiff />
          </IconButton>
          <IconButton label="Terminal" onClick={() => props.onToggle("terminal")}>
            <SquareTerminal />
          </IconButton>
          <IconButton label="Diagnostics" onClick={() => props.onToggle("diagnostics")}>
            <Activity />
          </IconButton>
          <SessionMenu session={session} />
        </div>
      </header>
      <Show when={expanded() && details.task}>{(task) => <TaskBanner task={task()} />}</Show>
    </>
  );
}

function TaskBanner(props: { task: Task }) {
  return (
    <section class="task-banner" aria-label="Task">
      <header>
        <h2>{props.task.title}</h2>
        <span class="hint">{props.task.closed && "Closed"}</span>
        <Button look="quiet" onClick={() => navigate({ page: "tasks", task: props.task.id })}>
          Show in Tasks
        </Button>
      </header>
      <Show when={props.task.description.trim()} fallback={<p class="empty">This task has no description.</p>}>
        <RenderedMarkdown text={props.task.description} />
      </Show>
    </section>
  );
}
