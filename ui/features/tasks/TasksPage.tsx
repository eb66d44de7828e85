import Plus from "lucide-solid/icons/plus";
import { createEffect, createMemo, createSignal, on, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Project, Subject, Task, TaskId, TaskText } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { EmptyState } from "../../kit/EmptyState";
import { Rows } from "../../kit/Rows";
import { SegmentedControl } from "../../kit/SegmentedControl";
import { ShowMore } from "../../kit/ShowMore";
import { TextField } from "../../kit/TextField";
import { persistentForm } from "../../state/form";
import { navigate, route } from "../../state/navigation";
import { createQuery } from "../../state/query";
import { ProjectPage } from "../../widgets/page/ProjectPage";
import { TaskForm } from "./TaskForm";
import { TaskRow } from "./TaskRow";
import "./tasks.css";

const PAGE = 40;
/** The value of the `closed` filter for each choice. */
const STATES = { Open: false, Closed: true, All: null };
type State = keyof typeof STATES;

const hasTask = (subject: Subject): subject is Subject & { task: Task } => subject.task !== null;

export function TasksPage(props: { project: Project }) {
  const project = props.project.id;
  const [query, setQuery] = createSignal({
    search: "",
    state: "Open" as State,
    limit: PAGE,
    including: null as TaskId | null,
  });
  const filter = (to: { search?: string; state?: State; including?: TaskId }) =>
    setQuery({ ...query(), limit: PAGE, including: null, ...to });
  const tasks = createQuery({
    topics: ["lineage"],
    params: query,
    load: async ({ state, ...asked }) => ({
      state,
      search: asked.search,
      ...(await ask({ type: "listTasks", project, closed: STATES[state], ...asked })),
    }),
  });
  const [unfolded, unfold] = createSignal<TaskId>();
  /** The task to bring into view as soon as it is listed. */
  const [wanted, setWanted] = createSignal<TaskId>();

  function reveal(task: TaskId) {
    setWanted(task);
    filter({ search: "", including: task });
  }

  const loaded = () => tasks.value()?.subjects.filter(hasTask) ?? [];
  const isWithin = (state: State, task: Task) => (STATES[state] ?? task.closed) === task.closed;
  // The engine includes the revealed task whatever its state, so the filter is applied again here.
  const listed = createMemo(() => loaded().filter(({ task }) => isWithin(tasks.value()?.state ?? "All", task)));
  const count = (state: State) => {
    const { open = 0, closed = 0 } = tasks.value() ?? {};
    return { Open: open, Closed: closed, All: open + closed }[state];
  };
  const unlisted = () => count(tasks.value()?.state ?? "All") - listed().length;
  const hasNone = () => tasks.value()?.search === "" && count("All") === 0;

  // A proposal has a form of its own, so that it never overwrites what the user was typing.
  const own = persistentForm<TaskText>(`task:${project}`);
  const proposed = persistentForm<TaskText>(`proposed-task:${project}`);
  const create = async (text: TaskText) => reveal(await ask({ type: "createTask", project, text }));

  createEffect(
    on(route, (here) => {
      if (here?.page !== "tasks" || !(here.task || here.draft)) return;
      if (here.task) reveal(here.task);
      if (here.draft) proposed.change(here.draft);
      // Clear the route's task and draft, so that they do not apply to the next project too.
      navigate({ page: "tasks" });
    }),
  );

  createEffect(() => {
    const task = loaded().find((subject) => subject.task.id === wanted())?.task;
    if (!task) return;
    if (!isWithin(query().state, task)) filter({ state: task.closed ? "Closed" : "Open", including: task.id });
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
          <EmptyState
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
              onValue={(search) => filter({ search })}
            />
            <SegmentedControl
              label="State"
              choices={(Object.keys(STATES) as State[]).map((name) => ({
                value: name,
                name,
                count: count(name),
              }))}
              value={query().state}
              onValue={(state) => filter({ state })}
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
            <EmptyState title="No task matches" text="Change the filter to see the others." />
          </Show>
          <Show when={unlisted() > 0}>
            <ShowMore unlisted={unlisted()} onClick={() => setQuery({ ...query(), limit: query().limit + PAGE })} />
          </Show>
        </Show>
      </div>
    </ProjectPage>
  );
}
