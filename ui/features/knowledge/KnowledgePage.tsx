import Plus from "lucide-solid/icons/plus";
import { createSignal, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { EntryStatus, NewEntry, Project } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { EmptyState } from "../../kit/EmptyState";
import { Rows } from "../../kit/Rows";
import { SegmentedControl } from "../../kit/SegmentedControl";
import { ShowMore } from "../../kit/ShowMore";
import { TextField } from "../../kit/TextField";
import { persistentForm } from "../../state/form";
import { createQuery } from "../../state/query";
import { createDocumentEditor } from "../../widgets/editor/editor";
import { ProjectPage } from "../../widgets/page/ProjectPage";
import { AcceptAll } from "./Accept";
import { BLANK_ENTRY, EntryForm } from "./EntryForm";
import { EntryView } from "./EntryView";
import { Removals } from "./Removals";
import { Sharing } from "./Sharing";
import { STATUSES } from "./statuses";
import "./knowledge.css";

const PAGE = 40;

export function KnowledgePage(props: { project: Project }) {
  const project = props.project.id;
  const editor = createDocumentEditor(project);
  const form = persistentForm<NewEntry>(`entry:${project}`);
  const [query, setQuery] = createSignal({ search: "", status: null as EntryStatus | null, limit: PAGE });
  const filter = (to: { search?: string; status?: EntryStatus | null }) => setQuery({ ...query(), ...to, limit: PAGE });
  const knowledge = createQuery({
    topics: ["documents"],
    params: query,
    load: async (asked) => ({ ...asked, ...(await ask({ type: "listKnowledge", project, ...asked })) }),
    key: "name",
  });

  const entries = () => knowledge.value()?.entries ?? [];
  const count = (status: EntryStatus | null) => {
    const counts = knowledge.value()?.counts ?? {};
    return status ? (counts[status] ?? 0) : Object.values(counts).reduce((sum, part) => sum + part, 0);
  };
  const unlisted = () => count(knowledge.value()?.status ?? null) - entries().length;
  const hasNone = () => knowledge.value()?.search === "" && count(null) === 0;
  const offered = (status: EntryStatus) => count(status) > 0 || status === query().status;
  const choices = () =>
    [null, ...(Object.keys(STATUSES) as EntryStatus[]).filter(offered)].map((value) => ({
      value,
      name: value ? STATUSES[value].name : "All",
      count: count(value),
    }));

  /** Searches for a new entry, unless the page lists everything anyway. */
  function reveal(name: string) {
    if (unlisted() > 0 || query().search || query().status) filter({ search: name, status: null });
  }

  return (
    <ProjectPage
      title="Knowledge"
      editor={editor}
      action={
        <Button aria-disabled={!!form.fields()} onClick={() => form.open(BLANK_ENTRY)}>
          <Plus />
          New entry
        </Button>
      }
      footer={
        <footer>
          <Removals project={project} />
          <Sharing project={project} shared={knowledge.value()?.shared} onChange={knowledge.refresh} />
        </footer>
      }
    >
      <div class="column">
        <EntryForm project={project} form={form} editor={editor} onCreate={reveal} />
        <Alert message={knowledge.failure()} />
        <Show when={hasNone()}>
          <EmptyState
            title="No knowledge yet"
            text="An entry is a fact that later sessions of every agent should know. Capture one that an agent flags in a chat, or write your own with New entry. Agents are told only of entries that you accepted."
          />
        </Show>
        <Show when={knowledge.value() && !hasNone()}>
          <div class="page-filters">
            <TextField
              aria-label="Search entries"
              placeholder="Search names, descriptions and text"
              value={query().search}
              onValue={(search) => filter({ search })}
            />
            <AcceptAll
              project={project}
              search={knowledge.value()?.search ?? ""}
              listed={entries().filter((entry) => entry.status === "waiting")}
              total={count("waiting")}
            />
          </div>
          <div class="page-filters">
            <SegmentedControl
              label="Status"
              choices={choices()}
              value={query().status}
              onValue={(status) => filter({ status })}
            />
          </div>
          <Rows each={entries()}>{(entry) => <EntryView project={project} entry={entry} editor={editor} />}</Rows>
          <Show when={entries().length === 0}>
            <EmptyState title="No entry matches" text="Change the search or the status to see the others." />
          </Show>
          <Show when={unlisted() > 0}>
            <ShowMore unlisted={unlisted()} onClick={() => setQuery({ ...query(), limit: entries().length + PAGE })} />
          </Show>
        </Show>
      </div>
    </ProjectPage>
  );
}
