import { createSignal, For, Show } from "solid-js";
import type { FileGroup } from "../../bridge/model";
import { Button } from "../../kit/Button";
import { Checkbox } from "../../kit/Checkbox";
import { Dialog } from "../../kit/Dialog";
import { makeKeyboardScrollable } from "../../kit/focus";
import { pluralize } from "../../kit/format";
import { ShowMore } from "../../kit/ShowMore";
import type { Risk, UndoRedo } from "./undo";

const PAGE = 200;

/** Asks for confirmation before an Undo or Redo that could overwrite someone else's work. */
export function RiskDialog(props: { undoRedo: Pick<UndoRedo, "risk" | "dismiss"> }) {
  return (
    <Show when={props.undoRedo.risk()} keyed>
      {(risk) => <Question risk={risk} onDismiss={() => props.undoRedo.dismiss(risk)} />}
    </Show>
  );
}

function Question({ risk, onDismiss }: { risk: Risk; onDismiss: () => void }) {
  const { verb, reasons, groups } = risk;
  const unticked = groups.filter((group) => !group.ticked).flatMap((group) => group.paths);
  const [leftOut, setLeftOut] = createSignal<ReadonlySet<string>>(new Set(unticked));
  const tick = (paths: string[], ticked: boolean) => {
    const next = new Set(leftOut());
    for (const path of paths) ticked ? next.delete(path) : next.add(path);
    setLeftOut(next);
  };
  const isEmpty = () => risk.others === 0 && groups.every((group) => group.paths.every((path) => leftOut().has(path)));
  let cancel!: HTMLButtonElement;
  /** Closing the dialog element, unlike unmounting it, returns the focus to the button that opened it. */
  const close = () => cancel.closest("dialog")?.close();

  return (
    <Dialog
      title={`${verb} anyway?`}
      text={
        groups.length > 0
          ? "Ticked files go back to how they were, so new ones are deleted. The others stay. Redo takes this back."
          : "This could overwrite other work."
      }
      detail={
        <div class="risks" ref={makeKeyboardScrollable}>
          <For each={reasons}>{(reason) => <p>{reason}</p>}</For>
          <For each={groups}>{(group) => <Files group={group} leftOut={leftOut()} onTick={tick} />}</For>
          <Show when={groups.length > 0 && risk.others > 0}>
            <p>Undo also takes back {pluralize(risk.others, "file")} that only the agent edited.</p>
          </Show>
        </div>
      }
      onDismiss={onDismiss}
    >
      <Button ref={cancel} autofocus onClick={close}>
        Cancel
      </Button>
      <Button
        look="danger"
        disabled={groups.length > 0 && isEmpty()}
        onClick={() => {
          close();
          risk.proceed([...leftOut()]);
        }}
      >
        {verb} anyway
      </Button>
    </Dialog>
  );
}

function Files(props: {
  group: FileGroup;
  leftOut: ReadonlySet<string>;
  onTick: (paths: string[], ticked: boolean) => void;
}) {
  const { text, paths } = props.group;
  const [shown, setShown] = createSignal(PAGE);
  const box = (name: string, of: string[]) => (
    <Checkbox checked={of.every((path) => !props.leftOut.has(path))} onValue={(ticked) => props.onTick(of, ticked)}>
      {name}
    </Checkbox>
  );

  return (
    <fieldset>
      <legend>{text}</legend>
      <Show when={paths.length > 3}>{box("All", paths)}</Show>
      <div class="risk-files">
        <For each={paths.slice(0, shown())}>{(path) => box(path, [path])}</For>
      </div>
      <Show when={paths.length > shown()}>
        <ShowMore unlisted={paths.length - shown()} onClick={() => setShown(shown() + PAGE)} />
      </Show>
    </fieldset>
  );
}
