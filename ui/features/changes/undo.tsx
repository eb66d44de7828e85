import { createSignal, type JSX, Show, splitProps } from "solid-js";
import { ask, hasCode } from "../../bridge/engine";
import type { Command, Redo, TurnId, UndoAnswer, UndoQuestion } from "../../bridge/model";
import { Button } from "../../kit/Button";
import { messageOf } from "../../kit/failure";
import { handFocusBack } from "../../kit/focus";
import { createWork } from "../../kit/work";

/** What the user is asked, and how to go on. */
export type Risk = Omit<UndoQuestion, "id"> & { verb: "Undo" | "Redo"; goOn: (leaveOut: string[]) => void };

export type Undoing = ReturnType<typeof createUndoing>;

/** Undo and Redo for one turn. They act at once, unless the engine sees a risk, which `RiskDialog` then shows. */
export function createUndoing(turn: TurnId) {
  const work = createWork();
  const [risk, setRisk] = createSignal<Risk>();

  const attempt = (command: Extract<Command, { type: "undo" | "redo" }>, inquire: (reasons: string) => Promise<Risk>) =>
    work.run(() =>
      ask(command).catch(async (failure) => {
        if (!hasCode(failure, "risky")) throw failure;
        setRisk(await inquire(messageOf(failure)));
      }),
    );

  function undo(path: string | null = null, hunk: number | null = null, answer?: UndoAnswer) {
    void attempt({ type: "undo", turn, path, hunk, force: false, answer }, async () => {
      const { id, ...question } = await ask({ type: "undoQuestion", turn, path, hunk });
      return { ...question, verb: "Undo", goOn: (leaveOut) => undo(path, hunk, { question: id, leaveOut }) };
    });
  }

  function redo(force: boolean) {
    void attempt({ type: "redo", turn, force }, async (reasons) => {
      return { verb: "Redo", reasons: reasons.split("\n"), groups: [], others: 0, goOn: () => redo(true) };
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

/** Undo and Redo take each other's place, so the rest of a double click is dropped. */
export function RestoreButton(
  props: Pick<JSX.AriaAttributes, "aria-label"> & { undoing: Undoing; onPress: () => void; children: JSX.Element },
) {
  const [own, rest] = splitProps(props, ["undoing", "onPress"]);
  return (
    <Button
      ref={handFocusBack}
      look="quiet"
      aria-disabled={own.undoing.busy()}
      onClick={(event) => event.detail > 1 || own.onPress()}
      {...rest}
    />
  );
}

/** Absent while there is nothing to take back. */
export function RedoButton(props: { undoing: Undoing; redo: Redo | null }) {
  return (
    <Show when={props.redo}>
      {(redo) => (
        <RestoreButton undoing={props.undoing} onPress={props.undoing.redo}>
          {REDO_NAMES[redo()]}
        </RestoreButton>
      )}
    </Show>
  );
}
