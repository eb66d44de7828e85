import { createResource, For, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Project } from "../../bridge/model";
import { report } from "../../state/errors";
import { setWorkspace, workspace } from "../../state/navigation";
import { pickDir } from "../../state/new-session";

/** The project that the user picked last, which wins over a slower answer about an earlier pick. */
let picked: Project | undefined;

export function ProjectChoice() {
  const [listed] = createResource(() => ask({ type: "listProjects" }).catch(report));
  const projects = () => listed() ?? [workspace()?.project ?? []].flat();
  const label = (project: Project) =>
    projects().filter((other) => other.name === project.name).length > 1 ? project.root : project.name;

  async function pick(project: Project) {
    picked = project;
    // A project whose folder is gone still has its tasks and sessions.
    const found = await ask({ type: "openWorkspace", dir: project.root }).catch(report);
    if (picked !== project) return;
    pickDir(project.root);
    setWorkspace(found ?? { dir: project.root, project, branch: null });
    // The page was made anew, and this list with it.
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
