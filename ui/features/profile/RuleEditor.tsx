import { createSignal, Show } from "solid-js";
import type { Rule } from "../../bridge/jfyi";
import { Alert } from "../../kit/Alert";
import { createWork } from "../../kit/work";
import { Conflict } from "./Conflict";
import { ruleEdits } from "./drafts";
import { type ProjectChoice, projectName } from "./ProjectSelect";
import { RuleForm, ruleOf } from "./RuleForm";
import { type RuleText, rulesApi, textOf } from "./rules";

/** Saving a rule to another project remounts its form before it closes, so this state lives outside the component. */
const [beingSaved, setBeingSaved] = createSignal<number>();

/** The form that edits rule `id`. `rule` is its current version, or undefined if it was deleted elsewhere. */
export function RuleEditor(props: { id: number; rule?: Rule; projects: ProjectChoice[] }) {
  const overwriting = createWork();
  const saving = () => beingSaved() === props.id;
  const close = () => ruleEdits.close(props.id);

  /** The form's own change arrives just before the form closes, and is no conflict. */
  const differs = (opened: RuleText) =>
    !saving() && props.rule !== undefined && JSON.stringify(textOf(props.rule)) !== JSON.stringify(opened);
  const scope = (key: string | null | undefined) => (key ? projectName(props.projects, key) : "Every project");

  async function save(rule: RuleText, expected: RuleText | undefined = ruleEdits.of(props.id)?.opened) {
    // The form may have been cancelled while its draft was checked.
    if (!expected) return;
    setBeingSaved(props.id);
    await (props.rule ? rulesApi.edit(props.id, rule, expected) : rulesApi.add(rule)).finally(() =>
      setBeingSaved(undefined),
    );
    close();
  }

  return (
    <Show when={ruleEdits.of(props.id)}>
      {(edit) => (
        <RuleForm
          label="Edit rule"
          projects={props.projects}
          id={props.rule?.id}
          fields={edit().fields}
          onFields={(fields) => ruleEdits.change(props.id, fields)}
          blocked={differs(edit().opened)}
          onSubmit={save}
          onCancel={close}
        >
          <Show when={differs(edit().opened) || (!props.rule && !saving())}>
            <Conflict
              kind="rule"
              text={props.rule?.text}
              facts={`${props.rule?.category} · ${scope(props.rule?.project_id)}`}
              onOverwrite={() => overwriting.run(() => save(ruleOf(edit().fields), props.rule))}
            />
          </Show>
          <Alert message={overwriting.failure()} />
        </RuleForm>
      )}
    </Show>
  );
}
