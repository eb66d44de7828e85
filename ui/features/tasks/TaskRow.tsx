import ChevronRight from "lucide-solid/icons/chevron-right";
import MessageSquare from "lucide-solid/icons/message-square";
import Pencil from "lucide-solid/icons/pencil";
import { For, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Session, Task, TaskText } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button, IconButton } from "../../kit/Button";
import { pluralize } from "../../kit/format";
import { formatDate } from "../../kit/time";
import { createWork } from "../../kit/work";
import { persistentForm } from "../../state/form";
import { navigate, workspace } from "../../state/navigation";
import { pickDir } from "../../state/new-session";
import { sessions } from "../../state/sessions";
import { RenderedMarkdown } from "../../widgets/RenderedMarkdown";
import { TaskForm } from "./TaskForm";

export function TaskRow(props: {
  task: Task;
  sessions: Session[];
  unfolded: boolean;
  onFold: (open: boolean) => void;
}) {
  const { task } = props;
  const work = createWork();
  const form = persistentForm<TaskText>(`task:${task.id}`);

  const setClosed = (closed: boolean) => work.run(() => ask({ type: "closeTask", task: task.id, closed }));

  function startSession() {
    pickDir(workspace()?.dir ?? null);
    navigate({ page: "new", task });
  }

  return (
    <>
      <TaskForm
        form={form}
        label="Edit task"
        submit="Save task"
        onSubmit={(text) => ask({ type: "editTask", task: task.id, text })}
      />
      <Show when={!form.fields()}>
        <article class="task" aria-label={task.title}>
          <header>
            <button
              type="button"
              id={task.id}
              class="task-title"
              aria-expanded={props.unfolded}
              onClick={() => props.onFold(!props.unfolded)}
            >
              <ChevronRight class="chevron" />
              <strong>{task.title}</strong>
              <span class="hint">
                {task.closed && "Closed · "}
                {props.sessions.length > 0 && `${pluralize(props.sessions.length, "session")} · `}
                Created {formatDate(task.createdAt)}
              </span>
            </button>
            <div class="actions">
              <Button look="quiet" onClick={startSession}>
                Start session
              </Button>
              <Button look="quiet" onClick={() => setClosed(!task.closed)}>
                {task.closed ? "Reopen" : "Close"}
              </Button>
              <IconButton
                label="Edit task"
                onClick={() => form.open({ title: task.title, description: task.description })}
              >
                <Pencil />
              </IconButton>
            </div>
          </header>
          <Alert message={work.failure()} />
          <Show when={props.unfolded}>
            <div class="task-details">
              <Show when={task.description.trim()} fallback={<p class="empty">No description.</p>}>
                <RenderedMarkdown text={task.description} />
              </Show>
              <For each={props.sessions}>{(session) => <SessionLink session={sessions[session.id] ?? session} />}</For>
            </div>
          </Show>
        </article>
      </Show>
    </>
  );
}

function SessionLink(props: { session: Session }) {
  return (
    <button
      type="button"
      class="task-session hoverable"
      onClick={() => navigate({ page: "session", id: props.session.id })}
    >
      <MessageSquare />
      <span class="clipped">{props.session.title}</span>
      <span class="hint">{props.session.agent}</span>
    </button>
  );
}
