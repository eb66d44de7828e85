import { createSignal, For, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import type { Project, RuleFile } from "../../bridge/model";
import { Button } from "../../kit/Button";
import { SegmentedControl } from "../../kit/SegmentedControl";
import { projectName } from "../../widgets/jfyi/ProjectSelect";
import { ExportDialog } from "./ExportDialog";
import { ImportDialog } from "./ImportDialog";
import "./files.css";

const FILES: RuleFile[] = ["AGENTS.md", "CLAUDE.md"];
const DIALOGS = { import: ImportDialog, export: ExportDialog };

/** The buttons that import and export rules. The first of `projects` is the one offered. */
export function RuleFiles(props: { projects: Project[] }) {
  const [open, setOpen] = createSignal<keyof typeof DIALOGS>();
  const [picked, setPicked] = createSignal<string>();
  const [file, setFile] = createSignal<RuleFile>("AGENTS.md");
  const [outcome, setOutcome] = createSignal<string>();
  const project = () => props.projects.find(({ id }) => id === picked()) ?? props.projects[0];

  const Picker = () => (
    <div class="actions">
      <select aria-label="Project" onChange={(event) => setPicked(event.currentTarget.value)}>
        <For each={props.projects}>
          {({ id, key }) => (
            <option value={id} selected={id === project()?.id}>
              {projectName(props.projects, key)}
            </option>
          )}
        </For>
      </select>
      <SegmentedControl
        label="File"
        choices={FILES.map((name) => ({ value: name, name }))}
        value={file()}
        onValue={setFile}
      />
    </div>
  );

  return (
    <Show when={project()?.id}>
      {(id) => (
        <div class="rule-files">
          <span class="hint" role="status">
            {outcome()}
          </span>
          <Button title="From a project's AGENTS.md or CLAUDE.md" onClick={() => setOpen("import")}>
            Import…
          </Button>
          <Button title="To a project's AGENTS.md or CLAUDE.md" onClick={() => setOpen("export")}>
            Export…
          </Button>
          <Show when={open()} keyed>
            {(kind) => (
              <Dynamic
                component={DIALOGS[kind]}
                project={id()}
                file={file()}
                onClose={(outcome?: string) => {
                  setOpen(undefined);
                  setOutcome(outcome);
                }}
              >
                <Picker />
              </Dynamic>
            )}
          </Show>
        </div>
      )}
    </Show>
  );
}
