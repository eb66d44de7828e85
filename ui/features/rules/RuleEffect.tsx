import { For, type JSX, Show } from "solid-js";
import type { Note, Rule } from "../../bridge/jfyi";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { formatNumber, pluralize } from "../../kit/format";
import { ago, createClock, formatDate, MINUTE } from "../../kit/time";
import { createWork } from "../../kit/work";
import { authorOf } from "../../state/jfyi/notes";
import { createJfyiQuery } from "../../state/jfyi/query";
import { rulesApi } from "../../state/jfyi/rules";
import { SessionLink } from "../../widgets/jfyi/SessionLink";

/** A rule's history: its evidence, the sessions that received it, and similar corrections since. */
export function RuleEffect(props: { rule: Rule; children?: JSX.Element }) {
  const effect = createJfyiQuery(() => rulesApi.effect(props.rule));
  const work = createWork();
  const takeOut = (note: Note) => work.run(() => rulesApi.moveNotes(props.rule.id, { remove: [note.id] }));
  const now = createClock(MINUTE);

  const Quotes = (list: { title: string; notes: Note[]; onTakeOut?: (note: Note) => void }) => (
    <Show when={list.notes.length > 0}>
      <h3>{list.title}</h3>
      <For each={list.notes}>
        {(note) => (
          <blockquote>
            <p dir="auto">{note.text}</p>
            <p class="line-facts">
              {authorOf(note)} · {ago(note.created_at, now())}
              <SessionLink session={note.session_id} place={note.place} />
              <Show when={list.onTakeOut}>
                <Button look="quiet" onClick={() => list.onTakeOut?.(note)}>
                  Remove from rule
                </Button>
              </Show>
            </p>
          </blockquote>
        )}
      </For>
    </Show>
  );

  return (
    <section class="effect stack" aria-label="History of the rule">
      <Alert message={effect.failure() ?? work.failure()} />
      <Show when={effect.value()}>
        {(it) => (
          <>
            <ul class="effect-counts">
              <li>{pluralize(it().similar_before, "similar correction")} before</li>
              <li>{formatNumber(it().similar_after)} after</li>
              <li title="It grows when a long reply that the rule bears on needs no correction. Heavier rules are told first.">
                Weight {props.rule.confidence.toFixed(2)}
              </li>
              {/* An agent that fetches rules need not name its session, so a count of none would prove nothing. */}
              <Show when={it().total_sessions > 0}>
                <li>
                  Given to {it().fetches && "at least "}
                  {pluralize(it().total_sessions, "session")}
                </li>
              </Show>
              <Show when={it().fetches}>
                {(fetches) => (
                  <li title={`Last fetched: ${ago(fetches().last_at, now())}`}>
                    Fetched {pluralize(fetches().times, "time")} by agents
                  </li>
                )}
              </Show>
            </ul>
            <p class="hint">
              The rule was made on {formatDate(it().created_at)}. The counts do not show what caused a change.
            </p>
            <Quotes title="Evidence" notes={it().evidence} onTakeOut={takeOut} />
            <Quotes
              title={newest("Similar corrections since", it().repeats, it().similar_after)}
              notes={it().repeats}
            />
            <Show when={it().sessions.length > 0}>
              <h3>{newest("Sessions", it().sessions, it().total_sessions)}</h3>
              <ul class="effect-sessions">
                <For each={it().sessions}>
                  {(given) => (
                    <li class="line-facts">
                      {given.agent_name} · {ago(given.given_at, now())}
                      <SessionLink session={given.session_id} fallback={<code>{given.session_id}</code>} />
                    </li>
                  )}
                </For>
              </ul>
            </Show>
          </>
        )}
      </Show>
      {props.children}
    </section>
  );
}

const newest = (title: string, shown: unknown[], total: number) =>
  shown.length < total ? `${title} (the newest ${shown.length})` : title;
