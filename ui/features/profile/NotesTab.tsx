import { createEffect, createMemo, createSignal, Show } from "solid-js";
import type { Note, Rule } from "../../bridge/jfyi";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { EmptyState } from "../../kit/EmptyState";
import { pluralize } from "../../kit/format";
import { Rows } from "../../kit/Rows";
import { SegmentedControl } from "../../kit/SegmentedControl";
import { createClock, MINUTE } from "../../kit/time";
import { drafts, noteEdits, updateDrafts } from "../../state/jfyi/drafts";
import { inInbox, notesApi } from "../../state/jfyi/notes";
import { createJfyiQuery } from "../../state/jfyi/query";
import type { ProjectChoice } from "../../widgets/jfyi/ProjectSelect";
import { NoteEditor } from "./NoteEditor";
import { NoteGroup } from "./NoteGroup";
import { NoteRow } from "./NoteRow";
import { endPromotion, JoinDialog, Promotion, startPromotion } from "./Promotion";

const PAGE = 50;

export function NotesTab(props: {
  projects: ProjectChoice[];
  rules: Rule[];
  notes: Note[];
  promoted: boolean;
  onPromoted: (promoted: boolean) => void;
}) {
  const now = createClock(MINUTE);
  const [limit, setLimit] = createSignal(PAGE);
  const [joining, setJoining] = createSignal(false);
  const promoting = createMemo(() => drafts().promotion !== undefined);

  const within = (promoted: boolean) => props.notes.filter((note) => inInbox(note) !== promoted);
  const listed = createMemo(() => within(props.promoted));
  const listedIds = createMemo(() => new Set(listed().map((note) => note.id)));
  // Grouping compares every pair of notes, so it is paused while the inbox is hidden.
  const groups = createJfyiQuery(notesApi.groups, { paused: () => props.promoted });

  const kept = createMemo(() => drafts().ticked);
  const ticked = createMemo(() => kept()?.filter((id) => listedIds().has(id)) ?? []);
  // Deselect notes that leave the list, or they could come back selected and end up in a later rule.
  createEffect(() => ticked().length < (kept()?.length ?? 0) && updateDrafts({ ticked: ticked() }));
  const isTicked = (note: Note) => ticked().includes(note.id);
  const tick = (note: Note, on: boolean) =>
    updateDrafts({ ticked: on ? [...ticked(), note.id] : ticked().filter((id) => id !== note.id) });

  const edited = createMemo(noteEdits.ids, [], { equals: (a, b) => a.join() === b.join() });
  const isInUse = (note: Note) => isTicked(note) || edited().includes(note.id);
  const shownGroups = () => groups.value()?.filter(({ notes }, index) => index < limit() || notes.some(isInUse)) ?? [];
  const shownPromoted = () => listed().filter((note, index) => index < limit() || isInUse(note));

  /** "Make one rule" uses the selected notes, or the group's own if none is selected. */
  function makeRuleOf(notes: Note[]) {
    if (promoting()) return undefined;
    if (ticked().length === 0) return () => startPromotion(notes.map((note) => note.id));
    return notes.some(isTicked) ? () => startPromotion(ticked()) : undefined;
  }

  const row = (note: Note) => (
    <NoteRow
      note={note}
      rules={props.rules}
      now={now()}
      selected={isTicked(note)}
      onSelected={(on) => tick(note, on)}
    />
  );

  return (
    <>
      <p class="intro">
        Your corrections, and what agents noticed about you. A note reaches other sessions only once you make it a rule.
      </p>
      <div class="notes-tools stack">
        <div class="actions">
          <SegmentedControl
            label="Notes to list"
            choices={[
              { value: false, name: "Inbox", count: within(false).length },
              { value: true, name: "In rules", count: within(true).length },
            ]}
            value={props.promoted}
            onValue={props.onPromoted}
          />
          <Show when={ticked().length > 0 || promoting()}>
            <span class="hint">{pluralize(ticked().length, "note")} selected</span>
          </Show>
          <Show when={ticked().length > 0 && !promoting()}>
            <Button look="quiet" onClick={endPromotion}>
              Clear
            </Button>
          </Show>
          <Show when={!promoting() && listed().length > 0}>
            <div class="actions">
              <Show when={props.rules.length > 0}>
                <Button
                  aria-disabled={ticked().length === 0}
                  title="Select one or more notes, and add them to a rule that you have"
                  onClick={() => setJoining(ticked().length > 0)}
                >
                  Add to a rule…
                </Button>
              </Show>
              <Button
                look="primary"
                aria-disabled={ticked().length === 0}
                title="Select one or more notes, and make one rule of them"
                onClick={() => ticked().length > 0 && startPromotion(ticked())}
              >
                Promote to a rule
              </Button>
            </div>
          </Show>
        </div>
        <Show when={promoting()}>
          <Promotion notes={ticked()} projects={props.projects} />
        </Show>
      </div>
      <Show when={joining()}>
        <JoinDialog notes={ticked()} rules={props.rules} projects={props.projects} onClose={() => setJoining(false)} />
      </Show>
      <Alert message={groups.failure()} />
      {/* A form stays open when its note leaves the list. */}
      <Rows each={edited().filter((id) => !listedIds().has(id))}>
        {(id) => <NoteEditor id={id} note={props.notes.find((note) => note.id === id)} />}
      </Rows>
      <Show when={!props.promoted} fallback={<Rows each={shownPromoted()}>{row}</Rows>}>
        <Rows each={shownGroups()}>
          {(group) => (
            <NoteGroup
              notes={group.notes.filter((note) => listedIds().has(note.id))}
              isInUse={isInUse}
              onMakeRule={makeRuleOf(group.notes)}
            >
              {row}
            </NoteGroup>
          )}
        </Rows>
      </Show>
      <Show when={(props.promoted ? listed() : (groups.value() ?? [])).length > limit()}>
        <Button look="quiet" onClick={() => setLimit(limit() + PAGE)}>
          Show older notes
        </Button>
      </Show>
      <Show when={listed().length === 0}>
        <Show
          when={!props.promoted}
          fallback={<EmptyState title="Nothing promoted yet" text="A note that you make into a rule is kept here." />}
        >
          <EmptyState
            title="No new notes"
            text="When you correct an agent, or it notices how you like to work, a note waits here."
          />
        </Show>
      </Show>
    </>
  );
}
