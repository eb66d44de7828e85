import BookmarkPlus from "lucide-solid/icons/bookmark-plus";
import Check from "lucide-solid/icons/check";
import X from "lucide-solid/icons/x";
import { createSignal, Match, onCleanup, Show, Switch } from "solid-js";
import { ask } from "../../bridge/engine";
import type { RuleOffer, Session } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button, IconButton } from "../../kit/Button";
import { isFirstClick } from "../../kit/mouse";
import { SegmentedControl } from "../../kit/SegmentedControl";
import { SECOND } from "../../kit/time";
import { createWork } from "../../kit/work";
import { focusComposer } from "../../state/draft";
import { navigate } from "../../state/navigation";
import { draftRule, type RuleFields, ruleDraftOf } from "./drafts";
import { FeedbackForm } from "./FeedbackForm";

const CONFIRMATION_MS = 8 * SECOND;
const SCOPES = [
  { value: "project", name: "In this project" },
  { value: "everywhere", name: "Everywhere" },
] as const;

/** Shows the offer to make a rule after a correction, the rule form, and the confirmation. */
export function RuleMaker(props: { session: Session; offer: RuleOffer | null }) {
  const draft = ruleDraftOf(props.session.id);
  const [made, setMade] = createSignal<RuleFields>();
  let timer: number | undefined;
  onCleanup(() => clearTimeout(timer));

  async function make(text: string, { source, id, scope }: RuleFields) {
    const from = source === "correction" ? { correction: id } : { message: id };
    await ask({ type: "makeRule", source: from, text, everywhere: scope === "everywhere" });
    setMade({ source, id, scope });
    clearTimeout(timer);
    timer = window.setTimeout(() => setMade(undefined), CONFIRMATION_MS);
  }

  return (
    <div class="rule-maker">
      <div aria-live="polite">
        <Show when={made()}>
          {(rule) => (
            <section class="rule-line" aria-label="Rule made">
              <Check class="done" />
              <span class="clipped">
                Rule made for every agent in{" "}
                {rule().scope === "everywhere" ? "every project" : props.session.project.name}.
              </span>
              <Button
                look="quiet"
                onClick={(event) => isFirstClick(event) && navigate({ page: "profile", view: { tab: "rules" } })}
              >
                Show in Profile
              </Button>
            </section>
          )}
        </Show>
      </div>
      <Switch>
        <Match when={draft.fields()}>
          {(fields) => (
            <FeedbackForm
              label="Make a rule"
              field="Rule"
              submit="Make a rule"
              draft={draft}
              onSubmit={(text) => make(text, fields())}
            >
              Give it to every agent
              <SegmentedControl
                compact
                label="Where the rule holds"
                choices={SCOPES}
                value={fields().scope}
                onValue={(scope) => draft.change({ scope })}
              />
            </FeedbackForm>
          )}
        </Match>
        <Match when={props.offer?.correction !== made()?.id && props.offer}>
          {(offer) => (
            <Offer
              text={offer().text}
              onAccept={() => make(offer().text, { source: "correction", id: offer().correction, scope: "project" })}
              onEdit={() => draftRule(props.session.id, "correction", offer().correction, offer().text)}
              onDismiss={() => ask({ type: "dismissOffer", correction: offer().correction })}
            />
          )}
        </Match>
      </Switch>
    </div>
  );
}

function Offer(props: {
  text: string;
  onAccept: () => Promise<unknown>;
  onEdit: () => void;
  onDismiss: () => Promise<unknown>;
}) {
  const work = createWork();
  const decide = (job: () => Promise<unknown>) => work.run(() => job().then(focusComposer));
  return (
    <>
      <section class="rule-line" aria-label="Rule offer">
        <BookmarkPlus />
        <span class="clipped" title={props.text}>
          Tell every agent in this project: <q>{props.text}</q>
        </span>
        <Button look="quiet" aria-disabled={work.busy()} onClick={() => decide(props.onAccept)}>
          Make a rule
        </Button>
        <Button look="quiet" title="Change the words, or make it hold everywhere" onClick={() => props.onEdit()}>
          Edit first
        </Button>
        <IconButton label="Dismiss the offer" onClick={() => decide(props.onDismiss)}>
          <X />
        </IconButton>
      </section>
      <Alert message={work.failure()} />
    </>
  );
}
