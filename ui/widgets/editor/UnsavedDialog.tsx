import { Show } from "solid-js";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import type { createWork } from "../../kit/work";
import type { Buffer } from "./buffer";
import type { Editor } from "./editor";

export function UnsavedDialog(props: { editor: Editor; buffer: Buffer; work: ReturnType<typeof createWork> }) {
  const { editor, buffer, work } = props;

  function discardAndLeave() {
    buffer.discardEdits();
    editor.leave();
  }

  const saveAndLeave = () =>
    work.run(async () => {
      try {
        if (await buffer.save()) editor.leave();
      } finally {
        editor.stay();
      }
    });

  return (
    <Dialog
      title="Close with unsaved edits?"
      text={`Your edits to ${buffer.key.name} are not saved.`}
      onDismiss={editor.stay}
    >
      <Button onClick={editor.stay}>Keep editing</Button>
      <Button look="danger" onClick={discardAndLeave}>
        Discard edits
      </Button>
      <Show when={!buffer.conflict() && !buffer.deleted()}>
        <Button look="primary" onClick={saveAndLeave}>
          Save and close
        </Button>
      </Show>
    </Dialog>
  );
}
