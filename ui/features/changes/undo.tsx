import { createSignal, type JSX, Show, splitProps } from "solid-js";
import { ask, hasCode } from "../../bridge/engine";
import type { Redo, SessionId, TurnId, UndoAnswer, UndoQuestion } from "../../bridge/model";
import { Button } from "../../kit/Button";
import { messageOf } from "../../kit/failure";
import { returnFocusOnRemoval } from "../../kit/focus";
import { isFirstClick } from "../../kit/mouse";
import { createWork } from "../../kit/work";

/** A warning that the user must confirm, and the action that `proceed` then runs. */
export type Risk = Omit<UndoQuestion, "id"> & { verb: "Undo" | "Redo"; proceed: (leaveOut: string[]) => void };

export type UndoRedo = ReturnType<typeof createUndoRedo>;

/** Runs commands that act at once, unless the engine sees a risk, which `RiskDialog` then shows. */
export function createRiskyWork() {
  const work = createWork();
  const [risk, setRisk] = createSignal<Risk>();

  const attempt = (act: () => Promise<unknown>, loadRisk: (reasons: string) => Promise<Risk>) =>
    void work.run(() =>
      act().catch(async (failure) => {
        if (!hasCode(failure, "risky")) throw failure;
        setRisk(await loadRisk(messageOf(failure)));
      }),
    );

  function undo(
    act: (answer?: UndoAnswer) => Promise<unknown>,
    question: () => Promise<UndoQuestion>,
    answer?: UndoAnswer,
  ) {
    attempt(
      () => act(answer),
      async () => {
        const { id, ...asked } = await question();
        return { ...asked, verb: "Undo", proceed: (leaveOut) => undo(act, question, { question: id, leaveOut }) };
      },
    );
  }

  function redo(act: (force: boolean) => Promise<unknown>, force = false) {
    attempt(
      () => act(force),
      async (reasons) => ({
        verb: "Redo",
        reasons: reasons.split("\n"),
        groups: [],
        others: 0,
        proceed: () => redo(act, true),
      }),
    );
  }

  const dismiss = (shown: Risk) => setRisk((latest) => (latest === shown ? undefined : latest));
  return { busy: work.busy, failure: work.failure, risk, dismiss, undo, redo };
}

export function createUndoRedo(turn: TurnId) {
  const risky = createRiskyWork();
  return {
    ...risky,
    undo: (path: string | null = null, hunk: number | null = null) =>
      risky.undo(
        (answer) => ask({ type: "undo", turn, path, hunk, force: false, answer }),
        () => ask({ type: "undoQuestion", turn, path, hunk }),
      ),
    redo: () => risky.redo((force) => ask({ type: "redo", turn, force })),
  };
}

export function createSessionUndo(session: SessionId): UndoRedo {
  const risky = createRiskyWork();
  return {
    ...risky,
    undo: () =>
      risky.undo(
        (answer) => ask({ type: "undoSince", session, turn: null, answer }),
        () => ask({ type: "undoSinceQuestion", session, turn: null }),
      ),
    redo: () => risky.redo((force) => ask({ type: "redoSession", session, force })),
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
