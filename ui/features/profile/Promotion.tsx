import { createEffect, createMemo, createSignal, For, on, onCleanup, Show } from "solid-js";
import type { Rule } from "../../bridge/jfyi";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { pluralize } from "../../kit/format";
import { createFailure, createWork } from "../../kit/work";
import { drafts, type RuleFields, updateDrafts } from "../../state/jfyi/drafts";
import { DEFAULT_CATEGORY, rulesApi } from "../../state/jfyi/rules";
import { type ProjectChoice, projectName } from "../../widgets/jfyi/ProjectSelect";
import { fieldsOf, RuleForm } from "../rules/RuleForm";

const BLANK = fieldsOf({ text: "", category: DEFAULT_CATEGORY, project_id: null });

export const startPromotion = (ticked: number[]) =>
  updateDrafts({ ticked, promotion: { fields: BLANK, suggested: BLANK } });

export const endPromotion = () => updateDrafts({ ticked: undefined, promotion: undefined });

/**
 * The form that makes a rule from the selected `notes`. Each field follows JFYI's suggestion until the user edits it.
 */
export function Promotion(props: { notes: number[]; projects: ProjectChoice[] }) {
  const { failure, fail, clear } = createFailure();
  const [disagree, setDisagree] = createSignal(false);
  const state = () => drafts().promotion ?? { fields: BLANK, suggested: BLANK };

  function follow(next: RuleFields) {
    const { fields, suggested } = state();
    const pick = (name: "text" | "category" | "project") => (fields[name] === suggested[name] ? next : fields)[name];
    const followed = { ...fields, text: pick("text"), category: pick("category"), project: pick("project") };
    updateDrafts({ promotion: { fields: followed, suggested: next } });
  }

  createEffect(
    on(
      createMemo(() => props.notes.join()),
      async () => {
        let outdated = false;
        onCleanup(() => (outdated = true));
        clear();
        setDisagree(false);
        if (props.notes.length === 0) return;
        const suggestion = await rulesApi.suggest(props.notes).catch((cause) => void (outdated || fail(cause)));
        if (outdated || !suggestion) return;
        follow(fieldsOf(suggestion));
        setDisagree(suggestion.notes_disagree);
      },
    ),
  );

  return (
    <RuleForm
      label="Rule from notes"
      projects={props.projects}
      fields={state().fields}
      onFields={(fields) => updateDrafts({ promotion: { ...state(), fields } })}
      onSubmit={(rule) => rulesApi.add({ ...rule, source_note_ids: props.notes }).then(endPromotion)}
      onJoin={(rule) => rulesApi.moveNotes(rule, { add: props.notes }).then(endPromotion)}
      onCancel={endPromotion}
    >
      <Show when={disagree()}>
        <p class="rule-warnings" role="alert">
          These notes seem to say opposite things. Untick those that you do not mean, or reword the rule.
        </p>
      </Show>
      <Alert message={failure()} />
    </RuleForm>
  );
}

/** Adds the ticked `notes` to the evidence of a rule that exists. */
export function JoinDialog(props: { notes: number[]; rules: Rule[]; projects: ProjectChoice[]; onClose: () => void }) {
  const work = createWork();
  const [picked, setPicked] = createSignal<number>();

  async function join() {
    const rule = picked();
    if (rule === undefined) return;
    await rulesApi.moveNotes(rule, { add: props.notes });
    endPromotion();
    props.onClose();
  }

  return (
    <Dialog
      title={`Add ${pluralize(props.notes.length, "note")} to a rule`}
      text="A note joins the rule's evidence. The rule's text stays as it is."
      onDismiss={props.onClose}
      detail={
        <>
          <div class="rule-choices" role="radiogroup" aria-label="Rule">
            <For each={props.rules}>
              {(rule) => (
                <label>
                  <input type="radio" name="rule" onChange={() => setPicked(rule.id)} />
                  <span>
                    <bdi>{rule.text}</bdi>
                    <Show when={rule.project_id}>
                      {(key) => <span class="hint"> · {projectName(props.projects, key())}</span>}
                    </Show>
                  </span>
                </label>
              )}
            </For>
          </div>
          <Alert message={work.failure()} />
        </>
      }
    >
      <Button onClick={() => props.onClose()}>Cancel</Button>
      <Button look="primary" aria-disabled={picked() === undefined || work.busy()} onClick={() => work.run(join)}>
        Add to rule
      </Button>
    </Dialog>
  );
}
