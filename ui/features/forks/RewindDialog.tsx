import { createSignal, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { UndoAnswer } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { Checkbox } from "../../kit/Checkbox";
import { Dialog } from "../../kit/Dialog";
import { pluralize } from "../../kit/format";
import { isComposing } from "../../kit/keys";
import { TextArea } from "../../kit/TextArea";
import { type Rewinding, setRewinding } from "../../state/dialogs";
import { draftOf } from "../../state/draft";
import { navigate } from "../../state/navigation";
import { createQuery } from "../../state/query";
import { createLineComments } from "../changes/comments";
import { RiskDialog } from "../changes/RiskDialog";
import { createRiskyWork } from "../changes/undo";
import "./forks.css";

export function RewindDialog({ rewinding }: { rewinding: Rewinding }) {
  const { session, item, turn } = rewinding;
  const [text, setText] = createSignal(rewinding.text);
  const [undo, setUndo] = createSignal(true);
  const since = createQuery({
    topics: [],
    params: () => ({ type: "review" as const, session: session.id, turn: null, against: { turn } }),
    load: ask,
  });
  const changed = () => since.value()?.files.length ?? 0;
  const work = createRiskyWork();
  const close = () => setRewinding(undefined);

  async function rewind(answer?: UndoAnswer) {
    const id = await ask({ type: "rewind", item, text: text() ?? null, undo: undo(), answer });
    draftOf(id).put(draftOf(session.id).take());
    const unsent = createLineComments(session.id);
    createLineComments(id).addAll(unsent.nonEmpty());
    unsent.save([]);
    close();
    navigate({ page: "session", id });
  }

  /** The user must have seen which files would go back. */
  const isReady = () => (since.value() !== undefined || since.failure() !== undefined) && !work.busy();
  const submit = () =>
    isReady() && work.undo(rewind, () => ask({ type: "undoSinceQuestion", session: session.id, turn }));

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    submit();
  }

  const detail = (
    <div class="fork-fields stack">
      <Show when={rewinding.text !== undefined}>
        <TextArea aria-label="Edited message" autofocus value={text() ?? ""} onValue={setText} onKeyDown={onKeyDown} />
      </Show>
      <Show when={changed() > 0 || session.activity !== "idle" || since.failure()}>
        <Checkbox checked={undo()} onValue={setUndo}>
          Undo the changes {changed() > 0 && `to ${pluralize(changed(), "file")} `}since then
        </Checkbox>
      </Show>
      <Alert message={work.failure() ?? since.failure()} />
    </div>
  );

  return (
    <>
      <Dialog
        title={rewinding.text === undefined ? "Retry from here" : "Edit and send again"}
        text={`${session.activity === "idle" ? "" : "The running turn is stopped. "}${session.agent} forgets this message and all that came after. The session is archived as it is now, so you can go back to it.`}
        detail={detail}
        onDismiss={close}
      >
        <Button onClick={close}>Cancel</Button>
        <Button look="primary" autofocus={rewinding.text === undefined} aria-disabled={!isReady()} onClick={submit}>
          Send again
        </Button>
      </Dialog>
      <RiskDialog undoRedo={work} />
    </>
  );
}
