import Activity from "lucide-solid/icons/activity";
import ChevronDown from "lucide-solid/icons/chevron-down";
import GitBranch from "lucide-solid/icons/git-branch";
import { createSignal, Show } from "solid-js";
import type { Task } from "../../bridge/model";
import { Button, IconButton } from "../../kit/Button";
import { pluralize } from "../../kit/format";
import { navigate } from "../../state/navigation";
import { useOpenSession } from "../../state/open-session";
import { RenderedMarkdown } from "../../widgets/RenderedMarkdown";
import { SessionMenu } from "../session-menu/SessionMenu";

export function SessionHeader(props: { onToggle: (pane: "told" | "diagnostics") => void }) {
  const { session, details } = useOpenSession();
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
        <Show when={session.worktree}>
          {(path) => (
            <span class="chip worktree-chip" title={path()}>
              <GitBranch />
              Worktree
            </span>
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
                Told: {pluralize(told().rules, "rule")}
                <span>, {pluralize(told().entries, "entry", "entries")}</span>
                <Show when={told().rulesLeftOut > 0}>
                  <strong> · {pluralize(told().rulesLeftOut, "rule")} left out</strong>
                </Show>
              </button>
            )}
          </Show>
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
