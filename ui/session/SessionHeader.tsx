import ChevronDown from "lucide-solid/icons/chevron-down";
import { createSignal, Show } from "solid-js";
import { go } from "../app/navigation";
import type { Task } from "../bridge/model";
import { Rendered } from "../editor/Rendered";
import { Button } from "../kit/Button";
import { counted } from "../kit/words";
import { useOpenSession } from "./context";

export function SessionHeader(props: { onShowTold: () => void }) {
  const { session, details } = useOpenSession();
  const [expanded, setExpanded] = createSignal(false);

  return (
    <>
      <header class="bar">
        <h1 class="clipped">{session.title}</h1>
        <Show when={details.task}>
          {(task) => (
            <button
              type="button"
              class="chip task-chip"
              classList={{ closed: task().closed }}
              aria-expanded={expanded()}
              onClick={() => setExpanded(!expanded())}
            >
              <span class="clipped">
                {task().closed ? "Closed task" : "Task"}: {task().title}
              </span>
              <ChevronDown />
            </button>
          )}
        </Show>
        <Show when={details.told}>
          {(told) => (
            <button type="button" class="told hint" title="Read what the agent was told" onClick={props.onShowTold}>
              Told
              <span>
                : {counted(told().rules, "rule")}, {counted(told().entries, "entry", "entries")}
              </span>
            </button>
          )}
        </Show>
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
        <Button look="quiet" onClick={() => go({ page: "tasks", task: props.task.id })}>
          Show in Tasks
        </Button>
      </header>
      <Show when={props.task.description.trim()} fallback={<p class="empty">This task has no description.</p>}>
        <Rendered text={props.task.description} />
      </Show>
    </section>
  );
}
