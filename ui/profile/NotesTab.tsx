import { createMemo, createSignal, Show } from "solid-js";
import { Alert } from "../kit/Alert";
import { Button } from "../kit/Button";
import { Empty } from "../kit/Empty";
import { Filter } from "../kit/Filter";
import { Rows } from "../kit/Rows";
import { createClock, MINUTE } from "../kit/time";
import { counted } from "../kit/words";
import { NoteGroup } from "./NoteGroup";
import { NoteRow } from "./NoteRow";
import { draftOf, inInbox, type Note, notesApi } from "./notes";
import type { ProjectChoice } from "./ProjectSelect";
import { RuleForm } from "./RuleForm";
import type { Rest } from "./rest";
import { type RuleText, rulesApi } from "./rules";
import { createWatch } from "./watch";

const PAGE = 50;

export function NotesTab(props: { rest: Rest; projects: ProjectChoice[]; notes: Note[]; hidden: boolean }) {
  const now = createClock(MINUTE);
  const [inbox, setInbox] = createSignal(true);
  const [limit, setLimit] = createSignal(PAGE);
  const [ticked, setTicked] = createSignal<number[]>([]);
  const [promoting, setPromoting] = createSignal(false);

  const within = (wanted: boolean) => props.notes.filter((note) => inInbox(note) === wanted);
  // Grouping compares every note with the others, so it rests while another tab is open.
  const groups = createWatch(notesApi(props.rest).groups, "id", () => props.hidden);
  const selected = createMemo(() => props.notes.filter((note) => ticked().includes(note.id)));
  const tick = (note: Note, on: boolean) =>
    setTicked((ids) => (on ? [...ids, note.id] : ids.filter((id) => id !== note.id)));

  function finish() {
    setPromoting(false);
    setTicked([]);
  }

  const promote = (rule: RuleText) => rulesApi(props.rest).promote(rule, selected()).then(finish);

  const row = (note: Note) => (
    <NoteRow
      note={note}
      rest={props.rest}
      now={now()}
      selected={ticked().includes(note.id)}
      onSelected={(on) => tick(note, on)}
    />
  );

  return (
    <>
      <p class="intro">
        Your corrections, and what agents noticed about you. A note reaches other sessions only once you make it a rule.
      </p>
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
          <Show when={!promoting() && (within(inbox()).length > 0 || selected().length > 0)}>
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
            initial={draftOf(selected())}
            rest={props.rest}
            projects={props.projects}
            onSubmit={promote}
            onCancel={() => setPromoting(false)}
          />
        </Show>
      </div>
      <Alert message={groups.failure()} />
      <Show when={inbox()} fallback={<Rows each={within(false).slice(0, limit())}>{row}</Rows>}>
        <Rows each={groups.value()?.slice(0, limit()) ?? []}>
          {(group) => (
            <NoteGroup notes={group.notes} rest={props.rest} projects={props.projects}>
              {row}
            </NoteGroup>
          )}
        </Rows>
      </Show>
      <Show when={(inbox() ? (groups.value() ?? []) : within(false)).length > limit()}>
        <Button look="quiet" onClick={() => setLimit(limit() + PAGE)}>
          Show older notes
        </Button>
      </Show>
      <Show when={within(inbox()).length === 0}>
        <Show
          when={inbox()}
          fallback={<Empty title="Nothing promoted yet" text="A note that you make into a rule is kept here." />}
        >
          <Empty
            title="No new notes"
            text="When you correct an agent, or it notices how you like to work, a note waits here."
          />
        </Show>
      </Show>
    </>
  );
}
