import CornerDownRight from "lucide-solid/icons/corner-down-right";
import { Index, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Correction, TurnView } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { isFirstClick } from "../../kit/mouse";
import { createWork } from "../../kit/work";
import { focusComposer } from "../../state/draft";
import { useOpenSession } from "../../state/open-session";
import { draftRule, feedbackDraft } from "./drafts";
import { FeedbackForm } from "./FeedbackForm";

/**
 * A turn's corrections, and the form for one more. The parent must be a wrapping row, so that the form gets its own line.
 */
export function TurnCorrections(props: { turn: TurnView }) {
  const { session } = useOpenSession();
  const draft = feedbackDraft(`correction:${props.turn.id}`);
  const correcting = () => props.turn.correctable && draft.fields() !== undefined;
  const work = createWork();

  function takeBack(event: MouseEvent, { id }: Correction) {
    // The first half of a double click moves another line under the pointer.
    if (!isFirstClick(event)) return;
    void work.run(() => ask({ type: "takeBackCorrection", correction: id }).then(focusComposer));
  }

  return (
    <>
      <Show when={props.turn.correctable}>
        <Button look="quiet" aria-expanded={correcting()} onClick={() => draft.open({ text: "" })}>
          Say what was wrong
        </Button>
      </Show>
      <Show when={props.turn.corrections.length > 0}>
        <div class="turn-corrections">
          <Index each={props.turn.corrections}>
            {(correction) => (
              <div class="correction" role="note" aria-label="Correction">
                <CornerDownRight />
                <span classList={{ clipped: !isInTranscript(correction()) }} title={wordingOf(correction())}>
                  {isInTranscript(correction()) ? "Noted as a correction" : wordingOf(correction())}
                </span>
                <Button
                  look="quiet"
                  onClick={() => work.run(() => draftRule(session.id, "correction", correction().id))}
                >
                  Make a rule…
                </Button>
                <Button
                  look="quiet"
                  title="Stop counting this as a correction"
                  onClick={(event) => takeBack(event, correction())}
                >
                  Don't count this
                </Button>
              </div>
            )}
          </Index>
          <Alert message={work.failure()} />
        </div>
      </Show>
      <Show when={correcting()}>
        <FeedbackForm
          label="Correct this turn"
          field="What was wrong"
          placeholder="What was wrong, and what should it do instead?"
          submit="Send correction"
          draft={draft}
          onSubmit={(text) => ask({ type: "correct", turn: props.turn.id, text })}
        >
          The agent gets this as your next message.
        </FeedbackForm>
      </Show>
    </>
  );
}

const wordingOf = ({ deed, words }: Correction) => (words ? `${deed}: “${words}”` : deed);

/** The denied call stands above the note, and the user's words below it. */
const isInTranscript = ({ cause }: Correction) => cause === "denial";
