import ShieldExclamationPoint from "lucide-solid/icons/shield-exclamation-point";
import { createSignal, Index, type JSX, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Breach, Command, TurnId } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { returnFocusOnRemoval } from "../../kit/focus";
import { formatNumber, pluralize } from "../../kit/format";
import { isFirstClick } from "../../kit/mouse";
import { createWork } from "../../kit/work";
import { useOpenSession } from "../../state/open-session";
import { RuleLink } from "../../widgets/RuleLink";
import "./breaches.css";

/** How many breaches are listed under a turn at first. */
const LISTED = 4;
const OUTCOMES = { sent_back: "Sent back", undone: "Undone", kept: "Kept" };
const ANSWERS = {
  sendBack: { name: "Send back to fix", hint: "Tells the agent the rule, and asks it to mend this" },
  keepBreach: { name: "Keep", hint: "Lets this stand. The rule stays in force." },
};

export const isOpen = (breach: Breach) => breach.state === "open";

/** The rules that a turn broke, under its last item. */
export function TurnBreaches(props: { turn: TurnId; breaches: Breach[] }) {
  const { openPane } = useOpenSession();
  const work = createWork();
  const [limit, setLimit] = createSignal(LISTED);
  const rules = () => new Set(props.breaches.map((breach) => breach.rule)).size;
  const review = ({ path, line }: Breach) =>
    openPane({ kind: "changes", scope: "turn", turn: props.turn, path: path ?? undefined, line });

  return (
    <fieldset
      class="turn-breaches stack"
      classList={{ open: props.breaches.some(isOpen) }}
      aria-label="Broken rules"
      tabIndex={-1}
    >
      <div class="change-line">
        <ShieldExclamationPoint />
        <span class="change-count">{pluralize(rules(), "rule")} broken</span>
        <span class="hint clipped">Found after the turn</span>
        <Show when={props.breaches.some(isOpen)}>
          <Answer work={work} command={{ type: "sendBack", turn: props.turn, breach: null }} />
        </Show>
      </div>
      <ul>
        <Index each={props.breaches.slice(0, limit())}>
          {(breach) => (
            <li class="breach-line">
              <Show when={breach().path} fallback={<Subject breach={breach()} />}>
                <button
                  type="button"
                  class="link clipped"
                  title={breach().path ?? undefined}
                  onClick={() => review(breach())}
                >
                  <code>{placeOf(breach())}</code>
                </button>
              </Show>
              <RuleLink of={breach()} />
              <Outcome breach={breach()}>
                <Answer work={work} command={{ type: "keepBreach", turn: props.turn, breach: breach().id }} />
              </Outcome>
            </li>
          )}
        </Index>
      </ul>
      <Show when={props.breaches.length > limit()}>
        <Button ref={returnFocusOnRemoval} look="quiet" onClick={() => setLimit(Number.POSITIVE_INFINITY)}>
          Show {formatNumber(props.breaches.length - limit())} more
        </Button>
      </Show>
      <Alert message={work.failure()} />
    </fieldset>
  );
}

/** A breach in the review. One that is `apart` from its file or line says what it is about. */
export function BreachNote(props: { turn: TurnId; breach: Breach; apart?: boolean; undo?: JSX.Element }) {
  const work = createWork();
  return (
    <div class="breach" classList={{ open: isOpen(props.breach) }} role="note" aria-label="Broken rule">
      <div class="breach-line">
        <ShieldExclamationPoint />
        <Show when={props.apart}>
          <Subject breach={props.breach} />
        </Show>
        <RuleLink of={props.breach} />
        <Outcome breach={props.breach}>
          {props.undo}
          <Answer work={work} command={{ type: "sendBack", turn: props.turn, breach: props.breach.id }} />
          <Answer work={work} command={{ type: "keepBreach", turn: props.turn, breach: props.breach.id }} />
        </Outcome>
      </div>
      <Alert message={work.failure()} />
    </div>
  );
}

/** Without the folders, which would push the name and the line out of a narrow row. */
const fileName = (path: string) => path.slice(path.lastIndexOf("/", path.length - 2) + 1);

const placeOf = ({ path, line, subject }: Breach) => (path ? fileName(path) + (line ? `:${line}` : "") : subject);

function Subject(props: { breach: Breach }) {
  return (
    <span class="clipped" title={props.breach.subject}>
      <code>{placeOf(props.breach)}</code>
      <Show when={props.breach.guard.kind === "run"}> failed ·</Show>
    </span>
  );
}

/** What became of a breach, or the buttons that decide it. */
function Outcome(props: { breach: Breach; children: JSX.Element }) {
  return (
    <span class="change-tools">
      <Show when={props.breach.state !== "open" && OUTCOMES[props.breach.state]} fallback={props.children}>
        {(outcome) => <span class="chip plain">{outcome()}</span>}
      </Show>
    </span>
  );
}

function Answer(props: {
  work: ReturnType<typeof createWork>;
  command: Extract<Command, { type: keyof typeof ANSWERS }>;
}) {
  return (
    <Button
      ref={returnFocusOnRemoval}
      look="quiet"
      title={ANSWERS[props.command.type].hint}
      aria-disabled={props.work.busy()}
      onClick={(event) => isFirstClick(event) && props.work.run(() => ask(props.command))}
    >
      {ANSWERS[props.command.type].name}
    </Button>
  );
}
