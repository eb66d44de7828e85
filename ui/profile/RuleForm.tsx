import { createSignal, For, Show } from "solid-js";
import { Alert } from "../kit/Alert";
import { Button } from "../kit/Button";
import { isComposing } from "../kit/keys";
import { TextArea } from "../kit/TextArea";
import { TextField } from "../kit/TextField";
import { createWork } from "../kit/work";
import { type ProjectChoice, ProjectSelect } from "./ProjectSelect";
import type { Rest } from "./rest";
import { GENERAL, type Rule, type RuleText, rulesApi, type Warning } from "./rules";

/** No project has this key. */
const ANOTHER = " ";

const WARNINGS = { duplicate: "Much like your rule", displaces: "In this project it takes the place of" };

/** Writes a new rule, or edits `initial` if that has an id. What JFYI warns of is shown before anything is saved. */
export function RuleForm(props: {
  label: string;
  rest: Rest;
  projects: ProjectChoice[];
  initial?: Partial<Rule>;
  onSubmit: (rule: RuleText) => Promise<unknown>;
  onCancel?: () => void;
}) {
  const work = createWork();
  const { id, ...initial } = props.initial ?? {};
  const [text, setText] = createSignal(initial.text ?? "");
  const [category, setCategory] = createSignal(initial.category === GENERAL ? "" : (initial.category ?? ""));
  const [picked, setPicked] = createSignal(initial.project_id ?? "");
  const [typed, setTyped] = createSignal("");
  const [checked, setChecked] = createSignal<{ draft: string; warnings: Warning[] }>();

  const draft = (): RuleText => ({
    text: text().trim(),
    category: category().trim() || GENERAL,
    scope: picked() ? "project" : "global",
    project_id: (picked() === ANOTHER ? typed().trim() : picked()) || null,
  });
  const complete = () => draft().text !== "" && (draft().scope === "global" || draft().project_id !== null);
  /** Changing the draft takes its warnings away, so that it is checked again. */
  const warnings = () => (checked()?.draft === JSON.stringify(draft()) && checked()?.warnings) || [];

  async function save() {
    const rule = draft();
    if (warnings().length === 0) {
      const found = await rulesApi(props.rest).warnings({ ...rule, id });
      setChecked({ draft: JSON.stringify(rule), warnings: found });
      if (found.length > 0) return;
    }
    await props.onSubmit(rule);
    setChecked(undefined);
    if (draft().text === rule.text) setText("");
  }

  function submit(event: Event) {
    event.preventDefault();
    if (complete()) void work.run(save);
  }

  return (
    <form class="rule-form" aria-label={props.label} onSubmit={submit}>
      <TextArea
        aria-label="Rule"
        placeholder="Write a rule, such as: No sleeps in tests. Use the fake clock."
        focused
        value={text()}
        onValue={setText}
        onKeyDown={(event) => event.key === "Enter" && !event.shiftKey && !isComposing(event) && submit(event)}
      />
      <Show when={picked() === ANOTHER}>
        <TextField
          aria-label="Project"
          placeholder="The project's git remote, or its full path if it has none"
          focused
          value={typed()}
          onValue={setTyped}
        />
      </Show>
      <Show when={warnings().length > 0}>
        <div class="rule-warnings" role="alert">
          <For each={warnings()}>
            {(warning) => (
              <p>
                <strong>{WARNINGS[warning.type]}:</strong> {warning.rule_text}
              </p>
            )}
          </For>
        </div>
      </Show>
      <Alert message={work.failure()} />
      <div class="actions">
        <TextField aria-label="Category" placeholder="Category (optional)" value={category()} onValue={setCategory} />
        <ProjectSelect label="Applies to" projects={props.projects} value={picked()} onValue={setPicked}>
          <option value={ANOTHER}>Another project…</option>
        </ProjectSelect>
        <Show when={props.onCancel}>
          <Button onClick={() => props.onCancel?.()}>Cancel</Button>
        </Show>
        <Button type="submit" look="primary" aria-disabled={!complete()}>
          {id === undefined ? "Add" : "Save"} {warnings().length > 0 ? "anyway" : "rule"}
        </Button>
      </div>
    </form>
  );
}
