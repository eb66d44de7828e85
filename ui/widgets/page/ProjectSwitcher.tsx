import { createResource, For, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Project } from "../../bridge/model";
import { showError } from "../../state/errors";
import { setWorkspace, workspace } from "../../state/navigation";
import { pickDir } from "../../state/new-session";

/** The latest pick. A slow reply about an earlier pick is ignored. */
let picked: Project | undefined;

export function ProjectSwitcher() {
  const [listed] = createResource(() => ask({ type: "listProjects" }).catch(showError));
  const projects = () => listed() ?? [workspace()?.project ?? []].flat();
  const label = (project: Project) =>
    projects().filter((other) => other.name === project.name).length > 1 ? project.root : project.name;

  async function pick(project: Project) {
    picked = project;
    // A project whose folder is gone still has its tasks and sessions.
    const found = await ask({ type: "openWorkspace", dir: project.root }).catch(showError);
    if (picked !== project) return;
    pickDir(project.root);
    setWorkspace(found ?? { dir: project.root, project, branch: null });
    // Switching projects recreates the page, so the new select needs the focus.
    document.getElementById("project")?.focus();
  }

  return (
    <Show when={projects().length > 0}>
      <select
        id="project"
        aria-label="Project"
        title={workspace()?.project.root}
        onChange={(event) => {
          const project = projects().find(({ id }) => id === event.currentTarget.value);
          if (project) void pick(project);
        }}
      >
        <Show when={!workspace()}>
          <option selected>Choose a project</option>
        </Show>
        <For each={projects()}>
          {(project) => (
            <option value={project.id} selected={project.id === workspace()?.project.id}>
              {label(project)}
            </option>
          )}
        </For>
      </select>
    </Show>
  );
}
