import { createMemo, createSignal, For, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { RuleCandidate } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { Checkbox } from "../../kit/Checkbox";
import { Dialog } from "../../kit/Dialog";
import { pluralize } from "../../kit/format";
import { TextArea } from "../../kit/TextArea";
import { createWork } from "../../kit/work";
import { refreshJfyiQueries } from "../../state/jfyi/query";
import { createPreview, type FileDialogProps } from "./preview";

/** Nothing is ticked at first: not every list item is a rule. */
function editable(candidate: RuleCandidate) {
  const [ticked, setTicked] = createSignal(false);
  const [text, setText] = createSignal(candidate.text);
  return { candidate, ticked, setTicked, text, setText };
}

export function ImportDialog(props: FileDialogProps) {
  const preview = createPreview(
    () => ({ project: props.project, file: props.file }),
    (asked) => ask({ type: "previewImport", ...asked }),
  );
  const rows = createMemo(() => preview.value()?.map(editable) ?? []);
  const offered = () => rows().filter((row) => !row.candidate.isRule);
  const chosen = createMemo(() => offered().filter((row) => row.ticked() && row.text().trim()));
  const [everywhere, setEverywhere] = createSignal(false);
  const work = createWork();

  function tickAll(ticked: boolean) {
    for (const row of offered()) row.setTicked(ticked);
  }

  async function importChosen() {
    const texts = chosen().map((row) => row.text());
    if (texts.length === 0) return;
    await ask({ type: "importRules", project: props.project, texts, everywhere: everywhere() }).finally(
      refreshJfyiQueries,
    );
    props.onClose(`Imported from ${props.file}.`);
  }

  const detail = (
    <div class="file-dialog stack">
      {props.children}
      <div class="actions">
        <Checkbox
          disabled={offered().length === 0}
          checked={offered().length > 0 && offered().every((row) => row.ticked())}
          onValue={tickAll}
        >
          Select all
        </Checkbox>
        <Checkbox checked={everywhere()} onValue={setEverywhere}>
          Apply to every project
        </Checkbox>
      </div>
      <div class="file-preview">
        <Alert message={preview.failure()} />
        <Show when={preview.value()?.length === 0}>
          <p>{props.file} has no list items. Frond offers the lines that start with a dash, a star or a number.</p>
        </Show>
        <For each={rows()}>
          {(row, index) => (
            <>
              <Show when={row.candidate.heading !== rows()[index() - 1]?.candidate.heading && row.candidate.heading}>
                {(heading) => <h3>{heading()}</h3>}
              </Show>
              <Candidate row={row} />
            </>
          )}
        </For>
      </div>
      <Alert message={work.failure()} />
    </div>
  );

  return (
    <Dialog
      title="Import rules"
      text="Tick the list items that every agent should follow. You can edit a ticked one; the file stays as it is."
      detail={detail}
      onDismiss={() => props.onClose()}
    >
      <Button onClick={() => props.onClose()}>Cancel</Button>
      <Button look="primary" aria-disabled={chosen().length === 0} onClick={() => work.run(importChosen)}>
        Import {chosen().length > 0 ? pluralize(chosen().length, "rule") : "rules"}
      </Button>
    </Dialog>
  );
}

function Candidate(props: { row: ReturnType<typeof editable> }) {
  const { candidate, ticked, setTicked, text, setText } = props.row;
  return (
    <div class="candidate">
      <input
        type="checkbox"
        aria-label={candidate.text}
        disabled={candidate.isRule}
        checked={candidate.isRule || ticked()}
        onChange={(event) => setTicked(event.currentTarget.checked)}
      />
      <Show when={ticked()} fallback={<span class="candidate-text">{text()}</span>}>
        <TextArea aria-label="Rule" value={text()} onValue={setText} />
      </Show>
      <Show when={candidate.isRule}>
        <span class="chip plain">Already a rule</span>
      </Show>
    </div>
  );
}
