import CircleCheck from "lucide-solid/icons/circle-check";
import CircleSlash from "lucide-solid/icons/circle-slash";
import { Show } from "solid-js";
import type { Card, ItemId } from "../bridge/model";
import { Alert } from "../kit/Alert";
import { Button } from "../kit/Button";
import { createWork } from "../kit/work";
import { useOpenSession } from "../session/context";
import { ItemFold } from "../transcript/Fold";
import { descriptionOf, KINDS, referencesOf, subjectOf } from "./wording";

/** A card that is confirmed, cancelled or refused: one line, which opens what it stands for. */
export function SettledCard(props: { id: ItemId; card: Card }) {
  const { details, openCard } = useOpenSession();
  const work = createWork();
  const action = () => props.card.action;
  const confirmed = () => props.card.state === "confirmed";
  const outcome = () => (confirmed() ? KINDS[action().type].done : `${KINDS[action().type].noun} ${props.card.state}`);
  const hasDocument = () => action().type === "plan.create" || action().type === "knowledge.review";
  /** The task as it was created, which may be worded differently from the proposal. */
  const task = () => (details.task?.id === props.card.task ? details.task : null);
  const subject = () => task()?.title ?? subjectOf(action());

  const Line = () => (
    <>
      {confirmed() ? <CircleCheck class="done" /> : <CircleSlash />}
      <span class="outcome">{outcome()}</span>
      <span class="subject clipped">{subject()}</span>
    </>
  );

  return (
    <article class="settled" aria-label={outcome()}>
      <Show
        when={hasDocument()}
        fallback={
          <ItemFold item={props.id} summary={<Line />}>
            <p>{subject()}</p>
            <p class="description">{task()?.description ?? descriptionOf(action())}</p>
            <code>{referencesOf(action()).join(", ")}</code>
          </ItemFold>
        }
      >
        <div class="settled-line">
          <Line />
          <Button look="quiet" onClick={() => work.run(() => openCard(props.id))}>
            Open
          </Button>
        </div>
      </Show>
      <Show when={props.card.reason}>
        <p class="hint">{props.card.reason}</p>
      </Show>
      <Alert message={work.failure()} />
    </article>
  );
}
