import Check from "lucide-solid/icons/check";
import { createMemo, createSignal, Match, onCleanup, Show, Switch } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Guard, RuleOffer, Session } from "../../bridge/model";
import { Button } from "../../kit/Button";
import { isFirstClick } from "../../kit/mouse";
import { SegmentedControl } from "../../kit/SegmentedControl";
import { SECOND } from "../../kit/time";
import { navigate } from "../../state/navigation";
import { GuardEditor } from "../../widgets/guards/GuardEditor";
import { filled } from "../../widgets/guards/guards";
import { PastMatchList } from "../../widgets/guards/PastMatchList";
import { TryBox } from "../../widgets/guards/TryBox";
import { draftRule, type RuleFields, ruleDraftOf, sourceOf } from "./drafts";
import { FeedbackForm } from "./FeedbackForm";
import { Offer } from "./Offer";

const CONFIRMATION_MS = 8 * SECOND;
/** The agent of the tour, whose rules stay in its sample project. */
const TOUR = "Scripted tour";
const SCOPES = [
  { value: "project", name: "In this project" },
  { value: "everywhere", name: "Everywhere" },
] as const;

/** Shows the offer to make a rule, the rule form, and the confirmation. */
export function RuleMaker(props: { session: Session; offer: RuleOffer | null }) {
  const draft = ruleDraftOf(props.session.id);
  const [made, setMade] = createSignal<{ id: string; outcome: string }>();
  let timer: number | undefined;
  onCleanup(() => clearTimeout(timer));

  function confirm(id: string, outcome: string) {
    setMade({ id, outcome });
    clearTimeout(timer);
    timer = window.setTimeout(() => setMade(undefined), CONFIRMATION_MS);
  }

  async function make(text: string, guards: Guard[], fields: Omit<RuleFields, "guards">) {
    const everywhere = fields.scope === "everywhere";
    await ask({ type: "makeRule", source: sourceOf(fields), text, everywhere, guards });
    confirm(fields.id, `Rule made for every agent in ${everywhere ? "every project" : props.session.project.name}.`);
  }

  async function accept({ correction: id, text, rule }: RuleOffer, guards: Guard[]) {
    if (rule === null) return make(text, guards, { source: "correction", id, scope: "project" });
    await ask({ type: "addGuards", source: { correction: id }, rule, guards });
    confirm(id, "Your rule now has a guard.");
  }

  return (
    <div class="rule-maker">
      <div aria-live="polite">
        <Show when={made()}>
          {(rule) => (
            <section class="rule-line" aria-label="Rule made">
              <Check class="done" />
              <span class="clipped">{rule().outcome}</span>
              <Button look="quiet" onClick={(event) => isFirstClick(event) && navigate({ page: "rules" })}>
                Show in Rules
              </Button>
            </section>
          )}
        </Show>
      </div>
      <Switch>
        <Match when={draft.fields()}>
          {(fields) => <RuleForm session={props.session} fields={fields()} onSubmit={make} />}
        </Match>
        <Match when={props.offer?.correction !== made()?.id && props.offer}>
          {(offer) => (
            <Offer
              offer={offer()}
              project={props.session.project.key}
              onAccept={(guards) => accept(offer(), guards)}
              onEdit={() => draftRule(props.session.id, "correction", offer().correction, offer())}
            />
          )}
        </Match>
      </Switch>
    </div>
  );
}

function RuleForm(props: {
  session: Session;
  fields: RuleFields;
  onSubmit: (text: string, guards: Guard[], fields: RuleFields) => Promise<unknown>;
}) {
  const draft = ruleDraftOf(props.session.id);
  // A form that an earlier version left open has no guards.
  const guards = createMemo((): Guard[] => JSON.parse(props.fields.guards ?? "[]"));
  const project = () => (props.fields.scope === "project" ? props.session.project.key : null);
  return (
    <FeedbackForm
      label="Make a rule"
      field="Rule"
      submit="Make a rule"
      draft={draft}
      onSubmit={(text) => props.onSubmit(text, filled(guards()), { ...props.fields })}
      below={
        <div class="offered-guards stack">
          <GuardEditor guards={guards()} onChange={(changed) => draft.change({ guards: JSON.stringify(changed) })} />
          <TryBox guards={guards()} />
          <PastMatchList guards={guards()} project={project()} />
        </div>
      }
    >
      Give it to every agent
      <Show when={props.session.agent !== TOUR} fallback=" in this project">
        <SegmentedControl
          compact
          label="Where the rule holds"
          choices={SCOPES}
          value={props.fields.scope}
          onValue={(scope) => draft.change({ scope })}
        />
      </Show>
    </FeedbackForm>
  );
}
