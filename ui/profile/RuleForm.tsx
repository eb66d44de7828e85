import { createSignal, For, Show } from "solid-js";
import { Alert } from "../kit/Alert";
import { Button } from "../kit/Button";
import { isComposing } from "../kit/keys";
import { TextArea } from "../kit/TextArea";
import { createWork } from "../kit/work";
import type { ProjectChoice, RuleText } from "./rules";

/** Writes a new rule, or edits the one it is given. */
export function RuleForm(props: {
  rule?: RuleText;
  projects: ProjectChoice[];
  onSubmit: (rule: RuleText) => Promise<unknown>;
  onCancel?: () => void;
}) {
  const work = createWork();
  const [text, setText] = createSignal(props.rule?.text ?? "");
  const [category, setCategory] = createSignal(props.rule?.category ?? "");
  const [project, setProject] = createSignal(props.rule?.project_id ?? "");

  /** A rule may belong to a project that has no session here. */
  const keys = () => [...new Set([...props.projects.map((known) => known.key), project()])].filter(Boolean);

  function submit(event: Event) {
    event.preventDefault();
    if (!text().trim()) return;
    void work.run(async () => {
      await props.onSubmit({
        text: text().trim(),
        category: category().trim() || "general",
        scope: project() ? "project" : "global",
        project_id: project() || null,
      });
      setText("");
    });
  }

  return (
    <form class="rule-form" aria-label={props.rule ? "Edit rule" : "New rule"} onSubmit={submit}>
      <TextArea
        aria-label="Rule"
        placeholder="Write a rule, such as: No sleeps in tests. Use the fake clock."
        focused
        value={text()}
        onValue={setText}
        onKeyDown={(event) => event.key === "Enter" && !event.shiftKey && !isComposing(event) && submit(event)}
      />
      <Alert message={work.failure()} />
      <div class="actions">
        <input
          type="text"
          aria-label="Category"
          placeholder="Category (optional)"
          value={category()}
          onInput={(event) => setCategory(event.currentTarget.value)}
        />
        <select aria-label="Applies to" onChange={(event) => setProject(event.currentTarget.value)}>
          <option value="">Every project</option>
          <For each={keys()}>
            {(key) => (
              <option value={key} selected={key === project()}>
                {projectName(props.projects, key)}
              </option>
            )}
          </For>
        </select>
        <Show when={props.onCancel}>
          <Button onClick={() => props.onCancel?.()}>Cancel</Button>
        </Show>
        <Button type="submit" look="primary" aria-disabled={!text().trim()}>
          {props.rule ? "Save rule" : "Add rule"}
        </Button>
      </div>
    </form>
  );
}

/** A project's name, or its key where the name alone would not tell which one is meant. */
export function projectName(projects: ProjectChoice[], key: string): string {
  const name = projects.find((project) => project.key === key)?.name;
  return name && projects.filter((project) => project.name === name).length === 1 ? name : key;
}
