import Plus from "lucide-solid/icons/plus";
import { createEffect, createMemo, createSignal, on, Show } from "solid-js";
import { keptForm } from "../app/form";
import { createLive } from "../app/live";
import { go, place } from "../app/navigation";
import { ProjectPage } from "../app/ProjectPage";
import { ask } from "../bridge/engine";
import type { Project, Subject, Task, TaskId, TaskText } from "../bridge/model";
import { Alert } from "../kit/Alert";
import { Button } from "../kit/Button";
import { Empty } from "../kit/Empty";
import { Filter } from "../kit/Filter";
import { Rows } from "../kit/Rows";
import { TextField } from "../kit/TextField";
import { TaskForm } from "./TaskForm";
import { TaskRow } from "./TaskRow";
import "./tasks.css";

const PARTS = {
  Open: (task: Task) => !task.closed,
  Closed: (task: Task) => task.closed,
  All: () => true,
};
type Part = keyof typeof PARTS;

const hasTask = (subject: Subject): subject is Subject & { task: Task } => subject.task !== null;

export function TasksPage(props: { project: Project }) {
  const project = props.project.id;
  const subjects = createLive({
    topics: ["lineage"],
    question: () => ({ type: "lineage" as const, project }),
    load: ask,
  });
  const [part, setPart] = createSignal<Part>("Open");
  const [search, setSearch] = createSignal("");
  const [unfolded, unfold] = createSignal<TaskId>();
  /** The task to bring into view as soon as it is listed. */
  const [wanted, reveal] = createSignal<TaskId>();

  const all = createMemo(() => subjects.value()?.filter(hasTask));
  const found = createMemo(() => {
    const words = search().toLowerCase().split(/\s+/);
    const matches = (text: string) => words.every((word) => text.includes(word));
    return all()?.filter(({ task }) => matches(`${task.title}\n${task.description}`.toLowerCase())) ?? [];
  });
  const within = (name: Part) => found().filter(({ task }) => PARTS[name](task));

  // A proposal has a form of its own, so that it never overwrites what the user was typing.
  const own = keptForm<TaskText>(`task:${project}`);
  const proposed = keptForm<TaskText>(`proposed-task:${project}`);
  const create = async (text: TaskText) => reveal(await ask({ type: "createTask", project, text }));

  createEffect(
    on(place, (here) => {
      if (here?.page !== "tasks" || !(here.task || here.draft)) return;
      reveal(here.task);
      if (here.draft) proposed.change(here.draft);
      // It is for this project alone, not for the next one picked.
      go({ page: "tasks" });
    }),
  );

  createEffect(() => {
    const task = all()?.find((subject) => subject.task.id === wanted())?.task;
    if (!task) return;
    reveal(undefined);
    setSearch("");
    if (!PARTS[part()](task)) setPart(task.closed ? "Closed" : "Open");
    unfold(task.id);
    queueMicrotask(() => document.getElementById(task.id)?.focus());
  });

  return (
    <ProjectPage
      title="Tasks"
      action={
        <Button aria-disabled={!!own.fields()} onClick={() => own.open({ title: "", description: "" })}>
          <Plus />
          New task
        </Button>
      }
    >
      <div class="column">
        <TaskForm form={proposed} label="Proposed task" submit="Create task" onSubmit={create} />
        <TaskForm form={own} label="New task" submit="Create task" onSubmit={create} />
        <Alert message={subjects.failure()} />
        <Show when={all()?.length === 0}>
          <Empty
            title="No tasks yet"
            text="A task is a piece of work that sessions are started from. Write one with New task, or confirm one that an agent proposes in a chat."
          />
        </Show>
        <Show when={all()?.length}>
          <div class="page-filters">
            <TextField aria-label="Filter tasks" placeholder="Filter tasks" value={search()} onValue={setSearch} />
            <Filter
              label="State"
              choices={(Object.keys(PARTS) as Part[]).map((name) => ({
                value: name,
                name,
                count: within(name).length,
              }))}
              value={part()}
              onValue={setPart}
            />
          </div>
          <Rows each={within(part())}>
            {(subject) => (
              <TaskRow
                task={subject.task}
                sessions={subject.sessions.map((link) => link.session)}
                unfolded={unfolded() === subject.task.id}
                onFold={(open) => unfold(open ? subject.task.id : undefined)}
              />
            )}
          </Rows>
          <Show when={within(part()).length === 0}>
            <Empty title="No task matches" text="Change the filter to see the others." />
          </Show>
        </Show>
      </div>
    </ProjectPage>
  );
}
