import { Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { ProjectTrust } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { Rows } from "../../kit/Rows";
import { createWork } from "../../kit/work";
import { PageSection } from "../../widgets/page/PageSection";

/** The projects that the user has told Gemini to trust, or not to. */
export function Trust(props: { projects: ProjectTrust[]; onChanged: () => Promise<unknown> }) {
  const work = createWork();
  const answer = (root: string, trusted: boolean | null) =>
    work.run(() => ask({ type: "setTrust", root, trusted }).then(props.onChanged));

  return (
    <Show when={props.projects.length > 0}>
      <PageSection
        title="Gemini's trust"
        hint="Gemini gets Frond's tools only in a project that it trusts. A change holds from its next start."
      >
        <Rows each={props.projects}>
          {(project) => (
            <article class="setting" aria-label={project.root}>
              <div class="setting-text">
                <h3 class="clipped" title={project.root}>
                  {project.root}
                </h3>
                <p>{project.trusted ? "Trusted, with its worktrees" : "Not trusted"}</p>
              </div>
              <Button look="quiet" onClick={() => answer(project.root, null)}>
                Forget
              </Button>
              <Button onClick={() => answer(project.root, !project.trusted)}>
                {project.trusted ? "Stop trusting" : "Trust"}
              </Button>
            </article>
          )}
        </Rows>
        <Alert message={work.failure()} />
      </PageSection>
    </Show>
  );
}
