import { createSignal, type JSX, Show, splitProps } from "solid-js";
import { ask, hasCode } from "../../bridge/engine";
import type { Command, Redo, TurnId, UndoAnswer, UndoQuestion } from "../../bridge/model";
import { Button } from "../../kit/Button";
import { messageOf } from "../../kit/failure";
import { returnFocusOnRemoval } from "../../kit/focus";
import { isFirstClick } from "../../kit/mouse";
import { createWork } from "../../kit/work";

/** A warning that the user must confirm, and the action that `proceed` then runs. */
export type Risk = Omit<UndoQuestion, "id"> & { verb: "Undo" | "Redo"; proceed: (leaveOut: string[]) => void };

export type UndoRedo = ReturnType<typeof createUndoRedo>;

/** Undo and Redo for one turn. They act at once, unless the engine sees a risk, which `RiskDialog` then shows. */
export function createUndoRedo(turn: TurnId) {
  const work = createWork();
  const [risk, setRisk] = createSignal<Risk>();

  const attempt = (
    command: Extract<Command, { type: "undo" | "redo" }>,
    loadRisk: (reasons: string) => Promise<Risk>,
  ) =>
    work.run(() =>
      ask(command).catch(async (failure) => {
        if (!hasCode(failure, "risky")) throw failure;
        setRisk(await loadRisk(messageOf(failure)));
      }),
    );

  function undo(path: string | null = null, hunk: number | null = null, answer?: UndoAnswer) {
    void attempt({ type: "undo", turn, path, hunk, force: false, answer }, async () => {
      const { id, ...question } = await ask({ type: "undoQuestion", turn, path, hunk });
      return { ...question, verb: "Undo", proceed: (leaveOut) => undo(path, hunk, { question: id, leaveOut }) };
    });
  }

  function redo(force: boolean) {
    void attempt({ type: "redo", turn, force }, async (reasons) => {
      return { verb: "Redo", reasons: reasons.split("\n"), groups: [], others: 0, proceed: () => redo(true) };
    });
  }

  return {
    busy: work.busy,
    failure: work.failure,
    risk,
    undo,
    redo: () => redo(false),
    dismiss: (shown: Risk) => setRisk((latest) => (latest === shown ? undefined : latest)),
  };
}

const REDO_NAMES: Record<Redo, string> = { agents_changes: "Redo", later_edits: "Bring back my edits" };

/** Undo and Redo replace each other, so a double click must not press both. */
export function RestoreButton(
  props: Pick<JSX.AriaAttributes, "aria-label"> & { undoRedo: UndoRedo; onPress: () => void; children: JSX.Element },
) {
  const [own, rest] = splitProps(props, ["undoRedo", "onPress"]);
  return (
    <Button
      ref={returnFocusOnRemoval}
      look="quiet"
      aria-disabled={own.undoRedo.busy()}
      onClick={(event) => isFirstClick(event) && own.onPress()}
      {...rest}
    />
  );
}

/** Renders nothing when there is nothing to redo. */
export function RedoButton(props: { undoRedo: UndoRedo; redo: Redo | null }) {
  return (
    <Show when={props.redo}>
      {(redo) => (
        <RestoreButton undoRedo={props.undoRedo} onPress={props.undoRedo.redo}>
          {REDO_NAMES[redo()]}
        </RestoreButton>
      )}
    </Show>
  );
}
