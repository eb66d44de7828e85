import { createSignal, createUniqueId, For, type JSX, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import type { Warning } from "../../bridge/jfyi";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { isComposing } from "../../kit/keys";
import { createLookup } from "../../kit/lookup";
import { TextArea } from "../../kit/TextArea";
import { TextField } from "../../kit/TextField";
import { Toggle } from "../../kit/Toggle";
import { createWork } from "../../kit/work";
import { isTyping, type RuleFields } from "../../state/jfyi/drafts";
import { useHost } from "../../state/jfyi/host";
import { DEFAULT_CATEGORY, type RuleText, rulesApi } from "../../state/jfyi/rules";
import { AddGuard, GuardEditor } from "../../widgets/guards/GuardEditor";
import { filled, isEnforced } from "../../widgets/guards/guards";
import { TryBox } from "../../widgets/guards/TryBox";
import { OTHER_PROJECT, type ProjectChoice, ProjectSelect } from "../../widgets/jfyi/ProjectSelect";
import "./rules.css";

const WARNINGS = { duplicate: "Much like your rule", displaces: "In this project it takes the place of" };

export const fieldsOf = (rule: Pick<RuleText, "text" | "category" | "project_id"> & Partial<RuleText>): RuleFields => ({
  text: rule.text,
  category: rule.category === DEFAULT_CATEGORY ? "" : rule.category,
  project: rule.project_id ?? "",
  typed: "",
  guards: rule.guards,
  sendBack: rule.send_back,
});

export const ruleOf = (fields: RuleFields): RuleText => ({
  text: fields.text.trim(),
  category: fields.category.trim() || DEFAULT_CATEGORY,
  scope: fields.project ? "project" : "global",
  project_id: (fields.project === OTHER_PROJECT ? fields.typed.trim() : fields.project) || null,
  guards: filled(fields.guards ?? []),
  send_back: fields.sendBack ?? false,
});

/** Creates a rule, or edits rule `id`. JFYI's warnings are shown before anything is saved. */
export function RuleForm(props: {
  label: string;
  projects: ProjectChoice[];
  id?: number;
  fields: RuleFields;
  onFields: (fields: RuleFields) => void;
  /** Prevents saving until a conflict in `children` is resolved. */
  blocked?: boolean;
  onSubmit: (rule: RuleText) => Promise<unknown>;
  onCancel?: () => void;
  /** Offered beside a rule that this one would duplicate. */
  onJoin?: (rule: number) => Promise<unknown>;
  children?: JSX.Element;
}) {
  const work = createWork();
  const [checked, setChecked] = createSignal<{ draft: string; warnings: Warning[] }>();
  const [valid, setValid] = createSignal(true);
  const switchId = createUniqueId();
  const host = useHost();
  const guards = () => props.fields.guards ?? [];
  const set = (changed: Partial<RuleFields>) => props.onFields({ ...props.fields, ...changed });

  const draft = () => ruleOf(props.fields);
  const ready = () =>
    !props.blocked && valid() && draft().text !== "" && (draft().scope === "global" || draft().project_id !== null);
  /** Changing the draft takes its warnings away, so that it is checked again. */
  const warnings = () => (checked()?.draft === JSON.stringify(draft()) && checked()?.warnings) || [];

  async function save() {
    const rule = draft();
    if (warnings().length === 0) {
      const found = (await rulesApi.validate({ ...rule, id: props.id })).warnings;
      setChecked({ draft: JSON.stringify(rule), warnings: found });
      if (found.length > 0) return;
    }
    await props.onSubmit(rule);
    setChecked(undefined);
  }

  function cancelOnEscape(event: KeyboardEvent) {
    if (event.key === "Escape" && !isComposing(event)) props.onCancel?.();
  }

  function submit(event: Event) {
    event.preventDefault();
    if (ready()) void work.run(save);
  }

  return (
    <form class="rule-form stack" aria-label={props.label} onSubmit={submit} on:keydown={cancelOnEscape}>
      <TextArea
        dir="auto"
        aria-label="Rule"
        placeholder="Write a rule, such as: No sleeps in tests. Use the fake clock."
        focused={!isTyping()}
        value={props.fields.text}
        onValue={(text) => set({ text })}
        onKeyDown={(event) => event.key === "Enter" && !event.shiftKey && !isComposing(event) && submit(event)}
      />
      <Show when={props.fields.project === OTHER_PROJECT}>
        <TypedProject value={props.fields.typed} onValue={(typed) => set({ typed })} shownError={work.failure()} />
      </Show>
      <Show when={guards().length > 0}>
        <div class="rule-guards stack">
          <GuardEditor guards={guards()} onChange={(guards) => set({ guards })} onValidity={setValid} />
          <TryBox guards={guards()} />
          <Dynamic component={host?.PastMatches} guards={guards()} project={props.fields.project.trim() || null} />
          <Show when={guards().some(isEnforced)}>
            <div class="send-back">
              <Toggle
                id={switchId}
                aria-checked={draft().send_back}
                onClick={() => set({ sendBack: !draft().send_back })}
              />
              <label for={switchId}>Send breaches back automatically</label>
              <span class="hint">At most twice a turn</span>
            </div>
          </Show>
        </div>
      </Show>
      {props.children}
      <Show when={warnings().length > 0}>
        <div class="rule-warnings" role="alert">
          <For each={warnings()}>
            {(warning) => (
              <p>
                <strong>{WARNINGS[warning.type]}:</strong> {warning.rule_text}
                <Show when={warning.type === "duplicate" && draft().guards.length === 0 && props.onJoin}>
                  <Button look="quiet" onClick={() => work.run(async () => props.onJoin?.(warning.rule_id))}>
                    Add the notes to it
                  </Button>
                </Show>
              </p>
            )}
          </For>
        </div>
      </Show>
      <Alert message={props.blocked ? undefined : work.failure()} />
      <div class="actions">
        <TextField
          aria-label="Category"
          placeholder="Category (optional)"
          value={props.fields.category}
          onValue={(category) => set({ category })}
        />
        <ProjectSelect
          label="Applies to"
          projects={props.projects}
          value={props.fields.project}
          onValue={(project) => set({ project })}
          offersAnother
        />
        <span class="spacer">
          <Show when={guards().length === 0}>
            <AddGuard guards={guards()} onChange={(guards) => set({ guards })} />
          </Show>
        </span>
        <Show when={props.onCancel}>
          <Button onClick={() => props.onCancel?.()}>Cancel</Button>
        </Show>
        <Button type="submit" look="primary" aria-disabled={!ready() || work.busy()}>
          {props.id === undefined ? "Add" : "Save"} {warnings().length > 0 ? "anyway" : "rule"}
        </Button>
      </div>
    </form>
  );
}

/** A field for a project's remote or path, with the key that JFYI resolves it to. `shownError` is not repeated. */
function TypedProject(props: { value: string; onValue: (typed: string) => void; shownError?: string }) {
  const resolved = createLookup(
    () => props.value.trim() || undefined,
    (project_id) => rulesApi.validate({ text: "A rule", project_id }),
  );
  const current = () => (resolved().stale ? undefined : resolved());

  return (
    <>
      <TextField
        aria-label="Project"
        placeholder="The project's git remote, or the path of its folder"
        autocapitalize="off"
        spellcheck={false}
        focused
        value={props.value}
        onValue={props.onValue}
      />
      <Show when={current()?.value?.project_id}>
        <p class="hint" role="status">
          The rule will apply to <code>{current()?.value?.project_id}</code>
        </p>
      </Show>
      <Alert message={current()?.failure === props.shownError ? undefined : current()?.failure} />
    </>
  );
}
