import { createSignal, For, Show } from "solid-js";
import type { ImportProgress, ImportSummary } from "../../bridge/model";
import { Button } from "../../kit/Button";
import { makeKeyboardScrollable } from "../../kit/focus";
import { formatNumber, pluralize } from "../../kit/format";
import { dispatch } from "../../state/errors";
import { Fold } from "../../widgets/Fold";
import { totalOf } from "./importing";
import "./history.css";

export function Progress(props: { progress: ImportProgress }) {
  return (
    <div class="import-progress">
      <progress aria-label="Importing" value={props.progress.done} max={Math.max(1, props.progress.total)} />
      <span class="hint">
        <Show when={props.progress.total > 0} fallback="Looking for sessions">
          {formatNumber(props.progress.done)} of {pluralize(props.progress.total, "file")}
        </Show>
      </span>
      <Button onClick={() => dispatch({ type: "cancelImport" })}>Cancel</Button>
    </div>
  );
}

/** What an import could not read, or passed over. */
export function Problems(props: { summary: ImportSummary }) {
  const [open, setOpen] = createSignal(false);
  const unknown = () => Object.keys(props.summary.unknownRecords);
  const missing = () => props.summary.missingFolders;
  const kinds = () => [unknown(), missing()].filter((list) => list.length > 0).length;
  const count = () => props.summary.problems.length + props.summary.moreProblems + kinds();
  return (
    <Show when={count() > 0}>
      <Fold class="import-problems" open={open()} onToggle={setOpen} summary={`${pluralize(count(), "thing")} to know`}>
        <div ref={makeKeyboardScrollable}>
          <Show when={missing().length > 0}>
            <p>
              These folders are gone. Their sessions are imported, and Relink lets you continue them.
              <For each={missing()}>{(folder) => <code>{folder}</code>}</For>
            </p>
          </Show>
          <For each={props.summary.problems}>
            {({ path, message }) => (
              <p>
                <code>{path}</code> {message}
              </p>
            )}
          </For>
          <Show when={props.summary.moreProblems}>{(more) => <p>And {formatNumber(more())} more.</p>}</Show>
          <Show when={unknown().length > 0}>
            <p>
              Passed over {pluralize(totalOf(props.summary.unknownRecords), "record")} of a type that Frond does not
              know: {unknown().join(", ")}.
            </p>
          </Show>
        </div>
      </Fold>
    </Show>
  );
}
