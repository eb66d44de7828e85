import { createSignal, For, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Workspace } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Checkbox } from "../../kit/Checkbox";
import { pluralize } from "../../kit/format";
import { onWindowFocus } from "../../kit/listen";
import { TextField } from "../../kit/TextField";
import { preferences, setPreference } from "../../state/preferences";
import { createQuery } from "../../state/query";
import { Fold } from "../../widgets/Fold";

export type Branching = { branch?: string; base?: string };

/** The rows of the New session form that shape a worktree. Its set-up and its copies are remembered for the project. */
export function WorktreeFields(props: {
  workspace: Workspace;
  branching: Branching;
  onBranching: (branching: Branching) => void;
}) {
  const choices = createQuery({
    topics: [],
    params: () => props.workspace.dir,
    load: (dir) => ask({ type: "worktreeChoices", dir }),
  });
  onWindowFocus(choices.refresh);
  const project = () => props.workspace.project.id;
  const copied = () => preferences[`copied:${project()}`] ?? [];
  const setCopied = (path: string, on: boolean) =>
    setPreference(`copied:${project()}`, on ? [...copied(), path] : copied().filter((it) => it !== path));
  const branches = () => [...new Set([props.workspace.branch ?? "", ...(choices.value()?.branches ?? [])])];
  const [listsFiles, setListsFiles] = createSignal(false);

  return (
    <>
      <label for="branch">Branch</label>
      <div class="branching">
        <TextField
          id="branch"
          placeholder="Named after your message"
          spellcheck={false}
          value={props.branching.branch ?? ""}
          onValue={(branch) => props.onBranching({ ...props.branching, branch })}
        />
        <label for="base">from</label>
        <select
          id="base"
          aria-label="Base branch"
          onChange={({ currentTarget: { selectedIndex, value } }) =>
            props.onBranching({ ...props.branching, base: selectedIndex > 0 ? value : undefined })
          }
        >
          <For each={branches()}>{(name) => <option>{name}</option>}</For>
        </select>
      </div>
      <label for="setup">Set-up</label>
      <TextField
        id="setup"
        aria-label="Set-up command"
        placeholder="Optional command that installs dependencies"
        spellcheck={false}
        value={preferences[`setup:${project()}`] ?? ""}
        onValue={(command) => setPreference(`setup:${project()}`, command || undefined)}
      />
      <Show when={choices.value()?.ignored.length}>
        <fieldset class="copied-files" aria-label="Ignored files to copy">
          <span class="hint">Copy ignored files:</span>
          <For each={choices.value()?.ignored}>
            {(path) => (
              <Checkbox checked={copied().includes(path)} onValue={(on) => setCopied(path, on)}>
                <code>{path}</code>
              </Checkbox>
            )}
          </For>
        </fieldset>
      </Show>
      <Show when={choices.value()?.uncommitted.length}>
        {(count) => (
          <Fold
            class="left-behind hint"
            open={listsFiles()}
            onToggle={setListsFiles}
            summary={`${pluralize(count(), "uncommitted file")} will stay behind`}
          >
            <pre>{choices.value()?.uncommitted.join("\n")}</pre>
          </Fold>
        )}
      </Show>
      <Alert message={choices.failure()} />
    </>
  );
}
