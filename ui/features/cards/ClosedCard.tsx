import CircleCheck from "lucide-solid/icons/circle-check";
import CircleSlash from "lucide-solid/icons/circle-slash";
import { Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Card, ItemId } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { CodeSpans } from "../../kit/CodeSpans";
import { createWork } from "../../kit/work";
import { navigate } from "../../state/navigation";
import { useOpenSession } from "../../state/open-session";
import { ItemFold } from "../../widgets/Fold";
import { descriptionOf, outcomeOf, referencesOf, subjectOf } from "./wording";
import "./cards.css";

/** A confirmed, cancelled or refused card, shown as one line with a link to its result. */
export function ClosedCard(props: { id: ItemId; card: Card }) {
  const { session, details, openCard } = useOpenSession();
  const work = createWork();
  const action = () => props.card.action;
  const confirmed = () => props.card.state === "confirmed";
  const outcome = () => outcomeOf(props.card);
  /** A task may have been reworded since it was proposed. */
  const subject = () => (details.task?.id === props.card.task ? details.task.title : subjectOf(action()));

  function link(): { name: string; follow: () => unknown } | undefined {
    const { task, removal, state } = props.card;
    const type = action().type;
    if (task) return { name: "Open", follow: () => navigate({ page: "tasks", task }) };
    if (removal) {
      return { name: "Undo", follow: () => ask({ type: "undoRemoval", project: session.project.id, removal }) };
    }
    if (type === "task.create" && state === "refused") {
      const draft = { title: subject(), description: descriptionOf(action()) };
      return { name: "Create it yourself", follow: () => navigate({ page: "tasks", draft }) };
    }
    if (type === "rule.propose" && confirmed()) return { name: "Open", follow: () => navigate({ page: "rules" }) };
    if (type === "plan.create" || type === "knowledge.review")
      return { name: "Open", follow: () => openCard(props.id) };
    return undefined;
  }

  const Line = () => (
    <>
      {confirmed() ? <CircleCheck class="done" /> : <CircleSlash />}
      <span class="outcome">{outcome()}</span>
      <span class="subject clipped">
        {action().type === "rule.propose" ? <CodeSpans text={subject()} /> : subject()}
      </span>
    </>
  );

  return (
    <article class="closed-card" aria-label={outcome()}>
      <Show
        when={link()}
        fallback={
          <ItemFold item={props.id} summary={<Line />}>
            <p>{subject()}</p>
            <p class="description">{descriptionOf(action())}</p>
            <code>{referencesOf(action()).join(", ")}</code>
          </ItemFold>
        }
      >
        {(link) => (
          <div class="closed-line">
            <Line />
            <Button look="quiet" onClick={() => work.run(async () => link().follow())}>
              {link().name}
            </Button>
          </div>
        )}
      </Show>
      <Show when={props.card.reason && (props.card.state === "refused" || action().type !== "plan.create")}>
        <p class="hint">{props.card.reason}</p>
      </Show>
      <Alert message={work.failure()} />
    </article>
  );
}
