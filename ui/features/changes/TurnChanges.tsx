import FileDiff from "lucide-solid/icons/file-diff";
import { Show } from "solid-js";
import type { ChangeSummary, TurnId } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { pluralize } from "../../kit/format";
import { fileNames } from "../../kit/paths";
import { useOpenSession } from "../../state/open-session";
import { GapNotes, LineCounts, UndoneMark } from "./marks";
import { RiskDialog } from "./RiskDialog";
import { createUndoRedo, RedoButton, RestoreButton } from "./undo";
import "./changes.css";

/** What a turn did to the files, under its last item. */
export function TurnChanges(props: { turn: TurnId; summary: ChangeSummary }) {
  const { openPane } = useOpenSession();
  const undoRedo = createUndoRedo(props.turn);
  const review = () => openPane({ kind: "changes", turn: props.turn, scope: "turn" });
  const paths = () => props.summary.files.map((file) => file.path);

  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for the fields of a form.
    <div class="turn-changes stack" role="group" aria-label="Changed files" tabIndex={-1}>
      <Show when={props.summary.count > 0}>
        <div class="change-line">
          <FileDiff />
          <span class="change-count">{pluralize(props.summary.count, "file")} changed</span>
          <LineCounts of={props.summary} />
          <UndoneMark extent={props.summary.undone} />
          <span class="hint clipped" title={paths().join("\n")}>
            {fileNames(paths(), props.summary.count)}
          </span>
          <Show when={!props.summary.unavailable}>
            <span class="change-tools">
              <Button look="quiet" onClick={review}>
                Review
              </Button>
              <Show when={props.summary.undone !== "all"}>
                <RestoreButton undoRedo={undoRedo} onPress={() => undoRedo.undo()}>
                  Undo
                </RestoreButton>
              </Show>
              <RedoButton undoRedo={undoRedo} redo={props.summary.redo} />
            </span>
          </Show>
        </div>
      </Show>
      <Show when={props.summary.others > 0 && !props.summary.unavailable}>
        <p class="gap-notes hint">
          <button type="button" class="link" onClick={review}>
            {pluralize(props.summary.others, props.summary.count > 0 ? "other file" : "file")}
          </button>{" "}
          changed meanwhile, but not through this turn.
        </p>
      </Show>
      <GapNotes gaps={props.summary} />
      <Alert message={undoRedo.failure()} />
      <RiskDialog undoRedo={undoRedo} />
    </div>
  );
}
