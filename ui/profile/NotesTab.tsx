import { createMemo, createSignal, Show } from "solid-js";
import { Button } from "../kit/Button";
import { Empty } from "../kit/Empty";
import { Filter } from "../kit/Filter";
import { Rows } from "../kit/Rows";
import { createClock, MINUTE } from "../kit/time";
import { counted } from "../kit/words";
import { NoteRow } from "./NoteRow";
import { inInbox, type Note } from "./notes";
import type { ProjectChoice } from "./ProjectSelect";
import { RuleForm } from "./RuleForm";
import type { Rest } from "./rest";
import { GENERAL, type RuleText, rulesApi } from "./rules";

const PAGE = 50;

/** The first draft of a rule from `notes`. */
function merged(notes: Note[]) {
  const [category, ...others] = new Set(notes.map((note) => note.category));
  return { text: notes.map((note) => note.text).join("\n"), category: others.length === 0 ? category : GENERAL };
}

export function NotesTab(props: { rest: Rest; projects: ProjectChoice[]; notes: Note[] }) {
  const now = createClock(MINUTE);
  const [inbox, setInbox] = createSignal(true);
  const [limit, setLimit] = createSignal(PAGE);
  const [ticked, setTicked] = createSignal<number[]>([]);
  const [promoting, setPromoting] = createSignal(false);

  const within = (wanted: boolean) => props.notes.filter((note) => inInbox(note) === wanted);
  const listed = createMemo(() => within(inbox()));
  const selected = createMemo(() => props.notes.filter((note) => ticked().includes(note.id)));
  const tick = (note: Note, on: boolean) =>
    setTicked((ids) => (on ? [...ids, note.id] : ids.filter((id) => id !== note.id)));

  function finish() {
    setPromoting(false);
    setTicked([]);
  }

  const promote = (rule: RuleText) =>
    rulesApi(props.rest)
      .add({ ...rule, source_note_ids: selected().map((note) => note.id) })
      .then(finish);

  return (
    <>
      <p class="intro">Agents note what they learn about you. No agent reads a note until you make it a rule.</p>
      <div class="notes-tools">
        <div class="actions">
          <Filter
            label="Notes to list"
            choices={[
              { value: true, name: "Inbox", count: within(true).length },
              { value: false, name: "Promoted", count: within(false).length },
            ]}
            value={inbox()}
            onValue={setInbox}
          />
          <Show when={selected().length > 0}>
            <span class="hint">{counted(selected().length, "note")} selected</span>
          </Show>
          <Show when={!promoting() && props.notes.length > 0}>
            <Button
              look="primary"
              aria-disabled={selected().length === 0}
              title="Select one or more notes, and make one rule of them"
              onClick={() => setPromoting(selected().length > 0)}
            >
              Promote to a rule
            </Button>
          </Show>
        </div>
        <Show when={promoting()}>
          <RuleForm
            label="Rule from notes"
            initial={merged(selected())}
            rest={props.rest}
            projects={props.projects}
            onSubmit={promote}
            onCancel={() => setPromoting(false)}
          />
        </Show>
      </div>
      <Rows each={listed().slice(0, limit())}>
        {(note) => (
          <NoteRow
            note={note}
            rest={props.rest}
            now={now()}
            selected={ticked().includes(note.id)}
            onSelected={(on) => tick(note, on)}
          />
        )}
      </Rows>
      <Show when={listed().length > limit()}>
        <Button look="quiet" onClick={() => setLimit(limit() + PAGE)}>
          Show older notes
        </Button>
      </Show>
      <Show when={listed().length === 0}>
        <Show
          when={inbox()}
          fallback={<Empty title="Nothing promoted yet" text="A note that you make into a rule is kept here." />}
        >
          <Empty title="No new notes" text="When an agent notices how you like to work, its note waits here for you." />
        </Show>
      </Show>
    </>
  );
}
