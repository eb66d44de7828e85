import { createSignal, Show } from "solid-js";
import { Alert } from "../../kit/Alert";
import { Confirm } from "../../kit/Confirm";
import { Copyable } from "../../kit/Copyable";
import { pluralize } from "../../kit/format";
import { Toggle } from "../../kit/Toggle";
import { createWork } from "../../kit/work";
import { createJfyiQuery } from "../../state/jfyi/query";
import { call, change } from "../../state/jfyi/rest";
import { type ProjectChoice, ProjectSelect } from "../../widgets/jfyi/ProjectSelect";
import { PageSection } from "../../widgets/page/PageSection";

import { Transfer } from "./Transfer";

export function DataTab(props: { projects: ProjectChoice[] }) {
  return (
    <>
      <Transfer />
      <Excerpts />
      <Export projects={props.projects} />
    </>
  );
}

function Excerpts() {
  const settings = createJfyiQuery(() => call("GET /settings/excerpts"));
  const now = settings.value;
  const work = createWork();
  const [deleted, setDeleted] = createSignal<string>();

  async function deleteAll() {
    setDeleted(`Deleted the excerpts of ${pluralize((await change("DELETE /excerpts")).deleted, "response")}.`);
  }

  return (
    <PageSection
      title="Excerpts"
      hint="Summaries and briefs quote the start of prompts and responses, with secrets removed."
    >
      <Alert message={settings.failure()} />
      <div class="rows line" classList={{ loading: !now() }}>
        <Toggle
          aria-label="Keep excerpts"
          aria-checked={now()?.store_excerpts}
          aria-disabled={now()?.store_excerpts_locked}
          onClick={() =>
            now()?.store_excerpts_locked ||
            work.run(() => change("PUT /settings", { body: { store_excerpts: !now()?.store_excerpts } }))
          }
        />
        <div class="line-body">
          <p class="line-text">Keep excerpts</p>
          <Show when={now()?.store_excerpts_locked}>
            <p class="hint">JFYI_STORE_EXCERPTS holds this off. Unset it and restart to keep them.</p>
          </Show>
          <p class="hint">
            {now()?.summarizer_model
              ? `They are sent to the model ${now()?.summarizer_model}, which writes the summaries.`
              : "JFYI sends them to no model, as no Anthropic key is set."}
          </p>
          <p class="hint" role="status">
            {deleted()}
          </p>
          <Alert message={work.failure()} />
        </div>
        <Confirm
          title="Delete all excerpts?"
          text="The summaries that quote them go too. Scores and corrections stay. This cannot be undone."
          verb="Delete"
          onConfirm={deleteAll}
          look="danger"
        >
          Delete excerpts
        </Confirm>
      </div>
    </PageSection>
  );
}

function Export(props: { projects: ProjectChoice[] }) {
  const [project, setProject] = createSignal("");
  const markdown = createJfyiQuery(() => call("GET /export/agents-md", { query: { project_context: project() } }));
  return (
    <PageSection
      title="Export as AGENTS.md"
      hint="The rules in force, for an agent that is not connected."
      control={<ProjectSelect label="Rules for" projects={props.projects} value={project()} onValue={setProject} />}
    >
      <Alert message={markdown.failure()} />
      <Show when={markdown.value()}>{(text) => <Copyable label="AGENTS.md" text={text()} />}</Show>
    </PageSection>
  );
}
