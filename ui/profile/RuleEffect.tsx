import { For, Show } from "solid-js";
import { Alert } from "../kit/Alert";
import { ago, createClock, MINUTE } from "../kit/time";
import { counted } from "../kit/words";
import { authorOf, type Note } from "./notes";
import type { Rest } from "./rest";
import { type Rule, rulesApi } from "./rules";
import { SessionLink } from "./SessionLink";
import { createWatch } from "./watch";

/** Where a rule came from, who was given it, and whether the user had to say it again. */
export function RuleEffect(props: { rule: Rule; rest: Rest }) {
  const effect = createWatch(() => rulesApi(props.rest).effect(props.rule));
  const now = createClock(MINUTE);

  const Quotes = (list: { title: string; notes: Note[] }) => (
    <Show when={list.notes.length > 0}>
      <h3>{list.title}</h3>
      <For each={list.notes}>
        {(note) => (
          <blockquote>
            <p>{note.text}</p>
            <p class="line-facts">
              {authorOf(note)} · {ago(note.created_at, now())}
              <SessionLink session={note.session_id} place={note.place} />
            </p>
          </blockquote>
        )}
      </For>
    </Show>
  );

  return (
    <section class="effect" aria-label="History of the rule">
      <Alert message={effect.failure()} />
      <Show when={effect.value()}>
        {(it) => (
          <>
            <ul class="effect-counts">
              <li>{counted(it().similar_before, "similar correction")} before</li>
              <li>{it().similar_after.toLocaleString("en")} after</li>
              <li>Given to {counted(it().total_sessions, "session")}</li>
            </ul>
            <p class="hint">
              The rule was made on {dayOf(it().created_at)}. The counts do not show what caused a change.
            </p>
            <Quotes title="Evidence" notes={it().evidence} />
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
    </section>
  );
}

const newest = (title: string, shown: unknown[], total: number) =>
  shown.length < total ? `${title} (the newest ${shown.length})` : title;

const dayOf = (time: string) => new Date(time).toLocaleDateString("en", { dateStyle: "medium" });
