import MessageCircleQuestionMark from "lucide-solid/icons/message-circle-question-mark";
import { createSignal, Index, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Answer, ItemId, Question } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { isComposing } from "../../kit/keys";
import { createWork } from "../../kit/work";
import { useOpenSession } from "../../state/open-session";
import { DIGITS } from "../../state/permission";
import { Choice } from "../../widgets/Choice";
import { describe, enter, entryOf, valuesOf } from "./entries";
import { FieldView } from "./FieldView";
import "./question.css";

type Props = { id: ItemId; question: Question };

const OUTCOMES = { accepted: "Answered", declined: "Skipped", cancelled: "Cancelled" };

/** An agent's question: a form while it is open, and one line once it is answered. */
export function QuestionView(props: Props) {
  const subject = (answer: Answer) =>
    [props.question.message, answer.state === "accepted" && describe(props.question.fields, answer.values)]
      .filter(Boolean)
      .join(" ");
  return (
    <Show when={props.question.answer} fallback={<Form {...props} />}>
      {(answer) => (
        <article class="closed-card" aria-label="Question">
          <div class="closed-line" title={subject(answer())}>
            <MessageCircleQuestionMark classList={{ done: answer().state === "accepted" }} />
            <span class="outcome">{OUTCOMES[answer().state]}</span>
            <span class="subject clipped">{subject(answer())}</span>
          </div>
        </article>
      )}
    </Show>
  );
}

function Form(props: Props) {
  const { session } = useOpenSession();
  const work = createWork();
  /** Editing the form hides the engine's last validation error. */
  const [edited, setEdited] = createSignal(false);
  const give = (answer: Answer) => {
    setEdited(false);
    return work.run(() => ask({ type: "answerQuestion", item: props.id, answer }));
  };

  const failure = () => (edited() ? undefined : work.failure());
  /** The engine starts a validation error with the field's title. The longest matching title wins. */
  const faulty = () =>
    props.question.fields
      .filter(({ title }) => failure()?.startsWith(`${title} `))
      .sort((a, b) => b.title.length - a.title.length)[0];

  function submit(event: Event) {
    event.preventDefault();
    void give({ state: "accepted", values: valuesOf(props.id, props.question.fields) });
  }

  return (
    <form
      class="card attention permission question"
      aria-label="Question"
      onSubmit={submit}
      onInput={() => setEdited(true)}
      onKeyDown={(event) => event.key === "Enter" && isComposing(event) && event.preventDefault()}
    >
      <span class="badge">
        <MessageCircleQuestionMark />
      </span>
      <div class="card-text stack">
        <p class="hint">{session.agent} asks</p>
        <p class="question-message" dir="auto">
          {props.question.message}
        </p>
        <Index each={props.question.fields}>
          {(field) => (
            <FieldView
              field={field()}
              objection={field() === faulty() ? failure() : undefined}
              value={entryOf(props.id, field())}
              onValue={(value) => enter(props.id, field(), value)}
            />
          )}
        </Index>
        <Alert message={faulty() ? undefined : failure()} />
      </div>
      <div class="actions">
        <Choice request={props.id} digit={DIGITS.reject_once} onClick={() => give({ state: "declined" })}>
          Skip the question
        </Choice>
        <Choice request={props.id} digit={DIGITS.allow_once} type="submit" look="primary" aria-disabled={work.busy()}>
          Submit
        </Choice>
      </div>
    </form>
  );
}
