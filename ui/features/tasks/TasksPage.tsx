import Plus from "lucide-solid/icons/plus";
import { createEffect, createMemo, createSignal, on, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Project, Subject, Task, TaskId, TaskText } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { Empty } from "../../kit/EmptyState";
import { Rows } from "../../kit/Rows";
import { Filter } from "../../kit/SegmentedControl";
import { ShowMore } from "../../kit/ShowMore";
import { TextField } from "../../kit/TextField";
import { keptForm } from "../../state/form";
import { go, place } from "../../state/navigation";
import { createLive } from "../../state/query";
import { ProjectPage } from "../../widgets/page/ProjectPage";
import { TaskForm } from "./TaskForm";
import { TaskRow } from "./TaskRow";
import "./tasks.css";

const PAGE = 40;
/** Whether the tasks of each part are closed. */
const PARTS = { Open: false, Closed: true, All: null };
type Part = keyof typeof PARTS;

const hasTask = (subject: Subject): subject is Subject & { task: Task } => subject.task !== null;

export function TasksPage(props: { project: Project }) {
  const project = props.project.id;
  const [query, setQuery] = createSignal({
    search: "",
    part: "Open" as Part,
    limit: PAGE,
    including: null as TaskId | null,
  });
  const narrow = (to: { search?: string; part?: Part; including?: TaskId }) =>
    setQuery({ ...query(), limit: PAGE, including: null, ...to });
  const tasks = createLive({
    topics: ["lineage"],
    question: query,
    load: async ({ part, ...asked }) => ({
      part,
      search: asked.search,
      ...(await ask({ type: "listTasks", project, closed: PARTS[part], ...asked })),
    }),
  });
  const [unfolded, unfold] = createSignal<TaskId>();
  /** The task to bring into view as soon as it is listed. */
  const [wanted, setWanted] = createSignal<TaskId>();

  function reveal(task: TaskId) {
    setWanted(task);
    narrow({ search: "", including: task });
  }

  const loaded = () => tasks.value()?.subjects.filter(hasTask) ?? [];
  const isWithin = (part: Part, task: Task) => (PARTS[part] ?? task.closed) === task.closed;
  // A task that was asked for by its id comes in any state.
  const listed = createMemo(() => loaded().filter(({ task }) => isWithin(tasks.value()?.part ?? "All", task)));
  const count = (part: Part) => {
    const { open = 0, closed = 0 } = tasks.value() ?? {};
    return { Open: open, Closed: closed, All: open + closed }[part];
  };
  const unlisted = () => count(tasks.value()?.part ?? "All") - listed().length;
  const hasNone = () => tasks.value()?.search === "" && count("All") === 0;

  // A proposal has a form of its own, so that it never overwrites what the user was typing.
  const own = keptForm<TaskText>(`task:${project}`);
  const proposed = keptForm<TaskText>(`proposed-task:${project}`);
  const create = async (text: TaskText) => reveal(await ask({ type: "createTask", project, text }));

  createEffect(
    on(place, (here) => {
      if (here?.page !== "tasks" || !(here.task || here.draft)) return;
      if (here.task) reveal(here.task);
      if (here.draft) proposed.change(here.draft);
      // It is for this project alone, not for the next one picked.
      go({ page: "tasks" });
    }),
  );

  createEffect(() => {
    const task = loaded().find((subject) => subject.task.id === wanted())?.task;
    if (!task) return;
    if (!isWithin(query().part, task)) narrow({ part: task.closed ? "Closed" : "Open", including: task.id });
    if (!listed().some((subject) => subject.task.id === task.id)) return;
    setWanted(undefined);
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
        <Alert message={tasks.failure()} />
        <Show when={hasNone()}>
          <Empty
            title="No tasks yet"
            text="A task is a piece of work that sessions are started from. Write one with New task, or confirm one that an agent proposes in a chat."
          />
        </Show>
        <Show when={tasks.value() && !hasNone()}>
          <div class="page-filters">
            <TextField
              aria-label="Filter tasks"
              placeholder="Filter tasks"
              value={query().search}
              onValue={(search) => narrow({ search })}
            />
            <Filter
              label="State"
              choices={(Object.keys(PARTS) as Part[]).map((name) => ({
                value: name,
                name,
                count: count(name),
              }))}
              value={query().part}
              onValue={(part) => narrow({ part })}
            />
          </div>
          <Rows each={listed()}>
            {(subject) => (
              <TaskRow
                task={subject.task}
                sessions={subject.sessions.map((link) => link.session)}
                unfolded={unfolded() === subject.task.id}
                onFold={(open) => unfold(open ? subject.task.id : undefined)}
              />
            )}
          </Rows>
          <Show when={listed().length === 0}>
            <Empty title="No task matches" text="Change the filter to see the others." />
          </Show>
          <Show when={unlisted() > 0}>
            <ShowMore unlisted={unlisted()} onClick={() => setQuery({ ...query(), limit: query().limit + PAGE })} />
          </Show>
        </Show>
      </div>
    </ProjectPage>
  );
}
