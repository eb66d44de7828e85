import { createSignal, For, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Session, SessionId, Try, TurnId } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { Checkbox } from "../../kit/Checkbox";
import { Confirm } from "../../kit/Confirm";
import { formatPrice, pluralize } from "../../kit/format";
import { formatSeconds } from "../../kit/time";
import { navigate } from "../../state/navigation";
import { createQuery } from "../../state/query";
import { sessions } from "../../state/sessions";
import { createCursor } from "../changes/cursor";
import { FileList } from "../changes/FileList";
import { createLiveReview } from "../changes/live-review";
import { GapNotes, LineCounts, lineTotals } from "../changes/marks";
import { createReviewState } from "../changes/state";
import "../changes/changes.css";
import "./forks.css";

const STATES = { idle: "Done", starting: "Starting", working: "Working", asking: "Needs you", stopping: "Stopping" };

/** The work of several agents on one message, side by side. */
export function TriesPage(props: { id: SessionId }) {
  const [ids, setIds] = createSignal<SessionId[]>([]);
  const compared = createQuery({
    topics: ["changes"],
    params: () =>
      ids()
        .map((id) => `${sessions[id]?.activity} ${sessions[id]?.archived}`)
        .join(),
    load: async () => {
      const { message, tries } = await ask({ type: "tries", session: props.id });
      setIds(tries.map((it) => it.session.id));
      return { message, tries: tries.map((it) => ({ ...it, id: it.session.id })) };
    },
  });

  return (
    <main class="tries">
      <header class="bar">
        <h1>Tries</h1>
        <p class="hint clipped" title={compared.value()?.message}>
          {compared.value()?.message}
        </p>
      </header>
      <Alert message={compared.failure()} />
      <div class="try-columns">
        <For each={compared.value()?.tries}>
          {(one) => (
            <Show when={sessions[one.id]} keyed>
              {(session) => <Column try={one} session={session} others={ids().filter((id) => id !== one.id)} />}
            </Show>
          )}
        </For>
      </div>
    </main>
  );
}

function Column(props: { try: Try; session: Session; others: SessionId[] }) {
  const { session } = props;
  const [removeOthers, setRemoveOthers] = createSignal(true);
  const open = () => navigate({ page: "session", id: session.id });
  const progress = () =>
    session.activity === "idle" && props.try.unfinished ? "Not finished" : STATES[session.activity];
  const state = () => (props.try.kept === null ? progress() : props.try.kept ? "Kept" : "Not kept");
  const needsLook = () => session.activity === "asking" || state() === "Not finished";
  const guards = () =>
    [
      props.try.stops > 0 && pluralize(props.try.stops, "stop"),
      props.try.breaches > 0 && pluralize(props.try.breaches, "breach", "breaches"),
    ]
      .filter(Boolean)
      .join(", ");
  const keep = () => ask({ type: "keepTry", session: session.id, removeOthers: removeOthers() }).then(open);

  return (
    <section class="try" aria-label={session.agent}>
      <header class="actions">
        <h2 class="clipped">{session.agent}</h2>
        <span
          class="chip"
          classList={{
            attention: needsLook(),
            plain: !needsLook() && !props.try.kept,
          }}
          role="status"
        >
          {state()}
        </span>
        <Button look={session.activity === "asking" ? "primary" : "quiet"} onClick={open}>
          {session.activity === "asking" ? "Answer" : "Open"}
        </Button>
        <Show when={props.try.kept === null}>
          <Confirm
            title={`Keep the work of ${session.agent}?`}
            text="You go on in its session and its worktree. The other tries are stopped and archived."
            verb="Keep it"
            harmless={!removeOthers()}
            detail={
              <div class="fork-fields stack">
                <Checkbox checked={removeOthers()} onValue={setRemoveOthers}>
                  Remove their worktrees, and the work in them
                </Checkbox>
              </div>
            }
            onConfirm={keep}
          >
            Keep
          </Confirm>
        </Show>
      </header>
      <dl>
        <Fact name="Time" value={session.activity === "idle" ? formatSeconds(props.try.seconds) : "…"} />
        <Fact name="Cost" value={props.try.cost ? formatPrice(props.try.cost) : "Not reported"} />
        <Fact name="Guards" value={guards() || "None hit"} />
      </dl>
      <p class="last-word" title={props.try.lastWord}>
        {props.try.lastWord}
      </p>
      <Show when={props.try.firstTurn} keyed>
        {(turn) => <Changes session={session} turn={turn} />}
      </Show>
    </section>
  );
}

const Fact = (props: { name: string; value: string }) => (
  <div>
    <dt class="hint">{props.name}</dt>
    <dd>{props.value}</dd>
  </div>
);

function Changes({ session, turn }: { session: Session; turn: TurnId }) {
  const source = { session: session.id, turn: null, against: { turn } };
  const review = createLiveReview(source, session);
  const files = () => review.value()?.files ?? [];
  const state = createReviewState({ source, files, breaches: () => [], sideBySide: () => false });
  return (
    <div class="changes">
      <Alert message={review.failure()} />
      <div class="change-line">
        <span class="change-count">{pluralize(files().length, "file")} changed</span>
        <LineCounts of={lineTotals(files())} />
      </div>
      <Show when={review.value()}>{(gaps) => <GapNotes gaps={gaps()} />}</Show>
      <FileList name={`Files changed by ${session.agent}`} state={state} cursor={createCursor(state)} />
    </div>
  );
}
