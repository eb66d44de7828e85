import { createSignal, For, type JSX, Show, splitProps } from "solid-js";
import { ask } from "../bridge/engine";
import type { Command, Redo, TurnId } from "../bridge/model";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { hasCode, messageOf } from "../kit/failure";
import { scrollByKeys } from "../kit/focus";
import { createWork } from "../kit/work";
import { handFocusBack } from "./focus";

type Restoring = Extract<Command, { type: "undo" | "redo" }>;

export type Undoing = ReturnType<typeof createUndoing>;

/** Undo and Redo for one turn. They act at once, unless the engine sees a risk, which `RiskDialog` then shows. */
export function createUndoing(turn: TurnId) {
  const work = createWork();
  const [risk, setRisk] = createSignal<{ command: Restoring; reasons: string[] }>();

  const attempt = (command: Restoring) =>
    work.run(() =>
      ask(command).catch((failure) => {
        if (!hasCode(failure, "risky")) throw failure;
        setRisk({ command, reasons: messageOf(failure).split("\n").filter(Boolean) });
      }),
    );

  return {
    busy: work.busy,
    failure: work.failure,
    risk,
    undo: (path: string | null = null, hunk: number | null = null) =>
      attempt({ type: "undo", turn, path, hunk, force: false }),
    redo: () => attempt({ type: "redo", turn, force: false }),
    force: (command: Restoring) => attempt({ ...command, force: true }),
    dismiss: () => setRisk(undefined),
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

export function RiskDialog(props: { undoing: Undoing }) {
  let cancel!: HTMLButtonElement;
  /** Closing the element, unlike removing it, gives the focus back to the button that asked. */
  const close = () => cancel.closest("dialog")?.close();

  return (
    <Show when={props.undoing.risk()} keyed>
      {({ command, reasons }) => {
        const verb = command.type === "undo" ? "Undo" : "Redo";
        return (
          <Dialog
            title={`${verb} anyway?`}
            text="This could overwrite other work."
            detail={
              <ul class="risks" ref={scrollByKeys}>
                <For each={reasons}>{(reason) => <li>{reason}</li>}</For>
              </ul>
            }
            onDismiss={props.undoing.dismiss}
          >
            <Button ref={cancel} onClick={close}>
              Cancel
            </Button>
            <Button
              look="danger"
              onClick={() => {
                close();
                void props.undoing.force(command);
              }}
            >
              {verb} anyway
            </Button>
          </Dialog>
        );
      }}
    </Show>
  );
}
