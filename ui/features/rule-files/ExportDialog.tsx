import { createSignal, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { Checkbox } from "../../kit/Checkbox";
import { Dialog } from "../../kit/Dialog";
import { makeKeyboardScrollable } from "../../kit/focus";
import { createWork } from "../../kit/work";
import { DiffView } from "../../widgets/diff/DiffView";
import { createPreview, type FileDialogProps } from "./preview";

const LIST = new Intl.ListFormat("en");

export function ExportDialog(props: FileDialogProps) {
  const [global, setGlobal] = createSignal(false);
  const target = () => ({ project: props.project, file: props.file, global: global() });
  const preview = createPreview(target, (asked) => ask({ type: "previewExport", ...asked }));
  const change = () => (preview.value()?.diff.lines.length ? preview.value() : undefined);
  const work = createWork();

  async function write() {
    const shown = change();
    if (!shown) return;
    try {
      await ask({ type: "exportRules", ...target(), version: shown.version });
    } catch (failure) {
      void preview.reload();
      throw failure;
    }
    props.onClose(`Wrote ${shown.diff.path}.`);
  }

  const detail = (
    <div class="file-dialog stack">
      {props.children}
      <Checkbox checked={global()} onValue={setGlobal}>
        Include my rules for every project
      </Checkbox>
      <div class="file-preview" ref={makeKeyboardScrollable}>
        <Alert message={preview.failure()} />
        <Show when={preview.value() && !change()}>
          <p>
            Nothing to write: {props.file} lacks none of {global() ? "your" : "this project's own"} rules.
          </p>
        </Show>
        <Show when={change()}>{(shown) => <DiffView diff={shown().diff} />}</Show>
      </div>
      <Show when={change()}>
        {(shown) => (
          <p class="hint">
            {shown().diff.path !== props.file && `${props.file} is a link to ${shown().diff.path}. `}
            {shown().readers.length > 0 &&
              `New sessions of ${LIST.format(shown().readers)} read these rules there. Frond sends them to the others. `}
            Guards are not written to the file.
          </p>
        )}
      </Show>
      <Alert message={work.failure()} />
    </div>
  );

  return (
    <Dialog
      title="Export rules"
      text="Frond writes the project's rules into a section of its own. The rest of the file stays as it is."
      detail={detail}
      onDismiss={() => props.onClose()}
    >
      <Button onClick={() => props.onClose()}>Cancel</Button>
      <Button look="primary" aria-disabled={!change()} onClick={() => work.run(write)}>
        Write {change()?.diff.path ?? props.file}
      </Button>
    </Dialog>
  );
}
