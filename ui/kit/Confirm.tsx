import { createSignal, type JSX, Show } from "solid-js";
import { Alert } from "./Alert";
import { Button, IconButton } from "./Button";
import { Dialog } from "./Dialog";
import { createWork } from "./work";

/** A button that asks for confirmation before an action that cannot be undone. */
export function Confirm(props: {
  title: string;
  text: string;
  detail?: JSX.Element;
  verb: string;
  onConfirm: () => Promise<unknown>;
  look?: "quiet" | "danger";
  /** Nothing is lost by it. */
  harmless?: boolean;
  /** The name of a button whose children are only an icon. */
  label?: string;
  children: JSX.Element;
}) {
  const [asking, setAsking] = createSignal(false);
  const open = () => setAsking(true);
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
        <Button
          look={props.harmless ? "primary" : "danger"}
          aria-disabled={work.busy()}
          onClick={() => work.run(() => props.onConfirm().then(close))}
        >
          {props.verb}
        </Button>
      </Dialog>
    );
  }

  return (
    <>
      {props.label ? (
        <IconButton label={props.label} onClick={open}>
          {props.children}
        </IconButton>
      ) : (
        <Button look={props.look} onClick={open}>
          {props.children}
        </Button>
      )}
      <Show when={asking()}>
        <Question />
      </Show>
    </>
  );
}
