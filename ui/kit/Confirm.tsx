import { createSignal, type JSX, Show } from "solid-js";
import { Alert } from "./Alert";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { createWork } from "./work";

/** Asks for confirmation before an action that cannot be undone. The child renders the button that opens the dialog. */
export function Confirm(props: {
  title: string;
  text: string;
  detail?: JSX.Element;
  verb: string;
  onConfirm: () => Promise<unknown>;
  children: (ask: () => void) => JSX.Element;
}) {
  const [asking, setAsking] = createSignal(false);
  const close = () => setAsking(false);

  function Question() {
    const work = createWork();
    return (
      <Dialog
        title={props.title}
        text={props.text}
        detail={
          <>
            {props.detail}
            <Alert message={work.failure()} />
          </>
        }
        onDismiss={close}
      >
        <Button onClick={close}>Cancel</Button>
        <Button look="danger" aria-disabled={work.busy()} onClick={() => work.run(() => props.onConfirm().then(close))}>
          {props.verb}
        </Button>
      </Dialog>
    );
  }

  return (
    <>
      {props.children(() => setAsking(true))}
      <Show when={asking()}>
        <Question />
      </Show>
    </>
  );
}
