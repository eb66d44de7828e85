import { createSignal, Show } from "solid-js";
import type { Rule } from "../../bridge/jfyi";
import { Alert } from "../../kit/Alert";
import { createWork } from "../../kit/work";
import { ruleEdits } from "../../state/jfyi/drafts";
import { type RuleText, rulesApi, textOf } from "../../state/jfyi/rules";
import { GuardChips } from "../../widgets/guards/GuardChip";
import { Conflict } from "../../widgets/jfyi/Conflict";
import { type ProjectChoice, projectName } from "../../widgets/jfyi/ProjectSelect";
import { RuleForm, ruleOf } from "./RuleForm";

/** Saving a rule to another project remounts its form before it closes, so this state lives outside the component. */
const [beingSaved, setBeingSaved] = createSignal<number>();

/** Equal for equal rules, whatever the order of their fields. */
const fingerprint = (rule: RuleText) =>
  JSON.stringify(rule, (_, value) =>
    value instanceof Object && !Array.isArray(value) ? Object.fromEntries(Object.entries(value).sort()) : value,
  );

/** The form that edits rule `id`. `rule` is its current version, or undefined if it was deleted elsewhere. */
export function RuleEditor(props: { id: number; rule?: Rule; projects: ProjectChoice[] }) {
  const overwriting = createWork();
  const saving = () => beingSaved() === props.id;
  const close = () => ruleEdits.close(props.id);

  /** The form's own change arrives just before the form closes, and is no conflict. */
  const differs = (opened: RuleText) =>
    !saving() && props.rule !== undefined && fingerprint(textOf(props.rule)) !== fingerprint(opened);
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
            >
              <GuardChips guards={props.rule?.guards ?? []} />
            </Conflict>
          </Show>
          <Alert message={overwriting.failure()} />
        </RuleForm>
      )}
    </Show>
  );
}
