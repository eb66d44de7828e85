import Pencil from "lucide-solid/icons/pencil";
import Trash from "lucide-solid/icons/trash";
import { createMemo, For, Show } from "solid-js";
import type { Note, Rule } from "../../bridge/jfyi";
import { Alert } from "../../kit/Alert";
import { Button, IconButton } from "../../kit/Button";
import { Confirm } from "../../kit/Confirm";
import { ago } from "../../kit/time";
import { createWork } from "../../kit/work";
import { noteEdits } from "../../state/jfyi/drafts";
import { authorOf, notesApi } from "../../state/jfyi/notes";
import { DEFAULT_CATEGORY, rulesApi } from "../../state/jfyi/rules";
import { SessionLink } from "../../widgets/jfyi/SessionLink";
import { NoteEditor } from "./NoteEditor";

export function NoteRow(props: {
  note: Note;
  rules: Rule[];
  now: number;
  selected: boolean;
  onSelected: (selected: boolean) => void;
}) {
  const work = createWork();
  const editing = createMemo(() => noteEdits.ids().includes(props.note.id));
  const ownRules = () => props.rules.filter((rule) => props.note.promoted_rule_ids.includes(rule.id));
  const leave = (rule: Rule) => work.run(() => rulesApi.moveNotes(rule.id, { remove: [props.note.id] }));

  function edit() {
    const { id, text, category } = props.note;
    noteEdits.open({ id, fields: { text, category }, opened: { text, category } });
  }

  return (
    <Show when={!editing()} fallback={<NoteEditor id={props.note.id} note={props.note} />}>
      <article class="line" aria-label={props.note.text}>
        <input
          type="checkbox"
          aria-label="Select note"
          checked={props.selected}
          onChange={(event) => props.onSelected(event.currentTarget.checked)}
        />
        <div class="line-body">
          <p class="line-text" dir="auto">
            {props.note.text}
          </p>
          <p class="line-facts">
            <Show when={props.note.category !== DEFAULT_CATEGORY}>
              <span class="chip clipped">{props.note.category}</span>
            </Show>
            {authorOf(props.note)} · {ago(props.note.created_at, props.now)}
            {props.note.source !== "correction" && ` · ${Math.round(100 * props.note.confidence)}% sure`}
            <SessionLink session={props.note.session_id} place={props.note.place} />
          </p>
          <For each={ownRules()}>
            {(rule) => (
              <p class="line-facts in-rule">
                <span class="clipped" title={rule.text}>
                  In the rule: <bdi>{rule.text}</bdi>
                </span>
                <Button look="quiet" onClick={() => leave(rule)}>
                  Remove from rule
                </Button>
              </p>
            )}
          </For>
          <Alert message={work.failure()} />
        </div>
        <div class="actions">
          <IconButton label="Edit note" onClick={edit}>
            <Pencil />
          </IconButton>
          <Confirm
            title="Delete this note?"
            text={props.note.text}
            verb="Delete"
            onConfirm={() => notesApi.remove(props.note)}
            label="Delete note"
          >
            <Trash />
          </Confirm>
        </div>
      </article>
    </Show>
  );
}
