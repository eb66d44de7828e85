import { createMemo, createResource, Show } from "solid-js";
import { Virtualizer } from "virtua/solid";
import { ask } from "../../bridge/engine";
import type { ItemId } from "../../bridge/model";
import { parseHtml } from "../../kit/Markdown";
import { showError } from "../../state/errors";
import { bodyOf } from "../../state/items";
import { useOpenSession } from "../../state/open-session";
import { CopyButton } from "../../widgets/CopyButton";
import { Pane } from "../../widgets/pane/Pane";
import { PaneDocument } from "../../widgets/pane/PaneDocument";
import "./preview.css";

/** All that a tool printed. It is read when the pane opens, and again when the call ends. */
export function OutputPane(props: { item: ItemId; title: string; onClose: () => void }) {
  const { items } = useOpenSession();
  const status = createMemo(() => {
    const item = items.find(props.item);
    return (item && bodyOf(item, "tool")?.call.status) ?? "out of range";
  });
  const [runs] = createResource(status, () => ask({ type: "wholeOutput", item: props.item }).catch(showError));
  const text = () => parseHtml(runs()?.join("\n") ?? "").textContent;

  return (
    <Pane
      name="Whole output"
      title={props.title}
      tools={<CopyButton label="Copy output" text={text} />}
      closeLabel="Close output"
      onClose={props.onClose}
    >
      <PaneDocument name="Output">
        <Show when={runs.latest}>
          {(shown) => (
            <Virtualizer data={shown().map((html) => ({ html }))}>
              {(run) => <pre class="ansi output-run" innerHTML={`${run.html}\n`} />}
            </Virtualizer>
          )}
        </Show>
      </PaneDocument>
    </Pane>
  );
}
