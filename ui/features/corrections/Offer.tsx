import BookmarkPlus from "lucide-solid/icons/bookmark-plus";
import X from "lucide-solid/icons/x";
import { Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Guard, RuleOffer } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button, IconButton } from "../../kit/Button";
import { CodeSpans } from "../../kit/CodeSpans";
import { createWork } from "../../kit/work";
import { focusComposer } from "../../state/draft";
import { GuardChips } from "../../widgets/guards/GuardChip";
import { PastMatchList } from "../../widgets/guards/PastMatchList";
import "./corrections.css";

/** A drafted rule, one click from being made. */
export function Offer(props: {
  offer: RuleOffer;
  /** The project's key. */
  project: string;
  onAccept: (guards: Guard[]) => Promise<unknown>;
  onEdit: () => void;
}) {
  const work = createWork();
  const decide = (job: () => Promise<unknown>) => work.run(() => job().then(focusComposer));
  const accept = (guards: Guard[]) => decide(() => props.onAccept(guards));
  const guarded = () => props.offer.guards.length > 0;
  const isNew = () => props.offer.rule === null;

  function caption() {
    if (!isNew()) return "Your rule lacks a guard for this:";
    return props.offer.repeated ? "You have corrected this before:" : "Tell every agent in this project:";
  }

  return (
    <section class="rule-offer" aria-label="Rule offer">
      <div class="rule-line">
        <BookmarkPlus />
        <span class="clipped" title={props.offer.text}>
          {caption()}{" "}
          <q>
            <CodeSpans text={props.offer.text} />
          </q>
        </span>
        <IconButton
          label="Dismiss the offer"
          onClick={() => decide(() => ask({ type: "dismissOffer", correction: props.offer.correction }))}
        >
          <X />
        </IconButton>
      </div>
      <Show when={guarded()}>
        <div class="offered-guards stack">
          <GuardChips guards={props.offer.guards} />
          <PastMatchList guards={props.offer.guards} project={props.project} />
        </div>
      </Show>
      <div class="actions offer-choice">
        <Show when={isNew()}>
          <Button look="quiet" title="Change it, or make it hold everywhere" onClick={() => props.onEdit()}>
            Edit first
          </Button>
        </Show>
        <Show when={isNew() && guarded()}>
          <Button look="quiet" title="Only tell agents the rule" onClick={() => accept([])}>
            Without the guard
          </Button>
        </Show>
        <Button look="primary" aria-disabled={work.busy()} onClick={() => accept(props.offer.guards)}>
          {isNew() ? "Make a rule" : "Add the guard"}
        </Button>
      </div>
      <Alert message={work.failure()} />
    </section>
  );
}
