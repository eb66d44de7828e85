import { createMemo, createSignal, For, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Project, ProjectId } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { EmptyState } from "../../kit/EmptyState";
import { ShowMore } from "../../kit/ShowMore";
import { showError } from "../../state/errors";
import { createQuery } from "../../state/query";
import { createDocumentEditor } from "../../widgets/editor/editor";
import { ProjectPage } from "../../widgets/page/ProjectPage";
import { SubjectTree } from "./SubjectTree";
import "./lineage.css";

const PAGE = 40;

export function LineagePage(props: { project: Project }) {
  const [limit, setLimit] = createSignal(PAGE);
  const subjects = createQuery({
    topics: ["lineage", "documents", "changes"],
    // The extra row tells whether there are more.
    params: () => ({ type: "lineage" as const, project: props.project.id, limit: limit() + 1 }),
    load: ask,
  });
  const hasFiles = () =>
    subjects.value()?.some(({ sessions }) => sessions.some((link) => link.changedCount + link.commits.length > 0));
  /** Clones of a repository share their lineage, but each holds its own plans. */
  const [checkout, setCheckout] = createSignal(props.project.id);
  const editor = createMemo(() => createDocumentEditor(checkout()));

  function openPlan(project: ProjectId, name: string) {
    setCheckout(project);
    editor().openDocument({ kind: "plan", name }).catch(showError);
  }

  return (
    <ProjectPage title="Lineage" editor={editor()}>
      <div class="lineage" classList={{ "with-files": hasFiles() }}>
        <Alert message={subjects.failure()} />
        <Show when={subjects.value()?.length === 0}>
          <EmptyState
            title="Nothing to trace yet"
            text="Each task is drawn here with the sessions that worked on it and the plans that they wrote. A chat joins with its first plan, or when you confirm its task."
          />
        </Show>
        <Show when={subjects.value()?.length}>
          <div class="lineage-heads label" aria-hidden="true">
            <span>Task</span>
            <span>Sessions</span>
            <span>Plans</span>
            <Show when={hasFiles()}>
              <span>Changes and commits</span>
            </Show>
          </div>
        </Show>
        <For each={subjects.value()?.slice(0, limit())}>
          {(subject) => (
            <SubjectTree subject={subject} openSlug={editor().buffer()?.saved().key.name} onPlan={openPlan} />
          )}
        </For>
        <Show when={(subjects.value()?.length ?? 0) > limit()}>
          <ShowMore onClick={() => setLimit(limit() + PAGE)} />
        </Show>
      </div>
    </ProjectPage>
  );
}
