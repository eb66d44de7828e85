import ChevronLeft from "lucide-solid/icons/chevron-left";
import ChevronRight from "lucide-solid/icons/chevron-right";
import Circle from "lucide-solid/icons/circle";
import CircleCheck from "lucide-solid/icons/circle-check";
import CircleDot from "lucide-solid/icons/circle-dot";
import { createEffect, createSignal, For, on, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import type { AgendaEntry, RailCard, SessionDetails } from "../../bridge/model";
import { IconButton } from "../../kit/Button";
import { CodeSpans } from "../../kit/CodeSpans";
import { createMediaQuery } from "../../kit/listen";
import { preferences, setPreference } from "../../state/preferences";
import { CARD_KINDS, subjectOf } from "../cards/wording";
import "./rail.css";

export function Rail(props: {
  details: SessionDetails;
  /** Whether a pane is open beside the chat. */
  crowded: boolean;
  onReveal: (card: RailCard) => void;
}) {
  const narrow = createMediaQuery("(max-width: 1099px)");
  const pending = () => props.details.rail.length;
  const isEmpty = () => pending() + props.details.agenda.length === 0;
  const overlays = () => narrow() || props.crowded || isEmpty();
  /** When space is short or it has nothing to show, the rail opens as an overlay and does not change the stored preference. */
  const [overlayOpen, setOverlayOpen] = createSignal(false);
  createEffect(on(overlays, () => setOverlayOpen(false)));

  const expanded = () => (overlays() ? overlayOpen() : !preferences.railCollapsed);
  const toggle = () => (overlays() ? setOverlayOpen(!overlayOpen()) : setPreference("railCollapsed", expanded()));

  function reveal(card: RailCard) {
    setOverlayOpen(false);
    props.onReveal(card);
  }

  return (
    <aside class="rail" classList={{ expanded: expanded(), floating: overlays() }} aria-label="Session events">
      <div class="rail-panel">
        <header>
          <Show when={expanded()}>
            <h2>Session events</h2>
          </Show>
          <IconButton label={expanded() ? "Collapse session events" : "Expand session events"} onClick={toggle}>
            {expanded() ? <ChevronRight /> : <ChevronLeft />}
          </IconButton>
        </header>
        <Show when={!expanded() && pending() > 0}>
          <span class="count">
            {pending()}
            <span class="visually-hidden"> pending</span>
          </span>
        </Show>
        <Show when={expanded()}>
          <Pending label="Rules" rows={props.details.rail.filter(isRule)} onReveal={reveal} />
          <Pending label="Knowledge" rows={props.details.rail.filter((row) => !isRule(row))} onReveal={reveal} />
          <Show when={props.details.agenda.length > 0}>
            <h3 class="label">Agent's agenda</h3>
            <Agenda entries={props.details.agenda} />
          </Show>
          <Show when={isEmpty()}>
            <p class="empty">Rules and knowledge that wait for you show up here, as does the agent's agenda.</p>
          </Show>
        </Show>
      </div>
    </aside>
  );
}

const isRule = (row: RailCard) => row.card.action.type === "rule.propose";

function Pending(props: { label: string; rows: RailCard[]; onReveal: (card: RailCard) => void }) {
  return (
    <Show when={props.rows.length > 0}>
      <h3 class="label">
        {props.label} · {props.rows.length} pending
      </h3>
      <For each={props.rows}>
        {(row) => (
          <button type="button" class="rail-row hoverable" onClick={() => props.onReveal(row)}>
            <Dynamic component={CARD_KINDS[row.card.action.type].Icon} />
            <span>
              <CodeSpans text={subjectOf(row.card.action)} />
            </span>
          </button>
        )}
      </For>
    </Show>
  );
}

const STEPS = {
  pending: { Icon: Circle, name: "To do" },
  in_progress: { Icon: CircleDot, name: "In progress" },
  completed: { Icon: CircleCheck, name: "Done" },
};

function Agenda(props: { entries: AgendaEntry[] }) {
  return (
    <ol>
      <For each={props.entries}>
        {(entry) => (
          <li class="rail-row" data-status={entry.status}>
            <Dynamic component={STEPS[entry.status].Icon} role="img" aria-label={STEPS[entry.status].name} />
            <span>{entry.text}</span>
          </li>
        )}
      </For>
    </ol>
  );
}
