import Sparkles from "lucide-solid/icons/sparkles";
import { createMemo, createSignal, For, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { UncommittedFile } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { Checkbox } from "../../kit/Checkbox";
import { pluralize } from "../../kit/format";
import { isShortcut, shortcutLabel } from "../../kit/keys";
import { ShowMore } from "../../kit/ShowMore";
import { TextArea } from "../../kit/TextArea";
import { createWork } from "../../kit/work";
import { useOpenSession } from "../../state/open-session";
import { preferences, setPreference } from "../../state/preferences";
import { KINDS } from "../changes/marks";
import { createTreeQuery } from "./branch";
import { createStep, StepStatus } from "./step";

const PAGE = 100;

export function CommitForm() {
  const { session } = useOpenSession();
  const preview = createTreeQuery(session, () => ask({ type: "previewCommit", session: session.id }));
  const files = () => preview.value()?.files ?? [];
  const [chosen, setChosen] = createSignal(new Map<string, boolean>());
  const isTicked = (file: UncommittedFile) => file.required || (chosen().get(file.path) ?? file.ofSession);
  const tick = (some: UncommittedFile[], on: boolean) =>
    setChosen(new Map([...chosen(), ...some.map(({ path }) => [path, on] as const)]));
  const ticked = createMemo(() => files().filter(isTicked));
  const paths = () => ticked().map((file) => file.path);
  const [withOtherEdits, setWithOtherEdits] = createSignal(false);

  const key = `draft:commit:${session.id}` as const;
  const message = () => preferences[key] ?? preview.value()?.mergeMessage ?? "";
  const drafting = createWork();
  const step = createStep();
  const isWorking = () => session.activity !== "idle";

  async function draft() {
    const before = message();
    const written = await ask({ type: "draftCommitMessage", session: session.id, paths: paths() });
    // What the user typed while waiting is kept.
    setPreference(key, message() === before ? written : `${message()}\n\n${written}`);
  }

  function commit(despiteGuards = false) {
    const commit = { paths: paths(), message: message(), withOtherEdits: withOtherEdits(), despiteGuards };
    const reset = () => {
      setPreference(key, undefined);
      setChosen(new Map());
    };
    void step.run("Running the checks and hooks…", () => ask({ type: "commit", session: session.id, commit }), reset);
  }

  const group = (name: string, belongs: (file: UncommittedFile) => boolean) => (
    <Files name={name} files={files().filter(belongs)} isTicked={isTicked} onTick={tick} />
  );

  return (
    <section class="stack" aria-label="Uncommitted files">
      <Alert message={preview.failure()} />
      {group("Part of the merge", (file) => file.required)}
      {group("This session's changes", (file) => !file.required && file.ofSession)}
      {group("Other changes", (file) => !file.required && !file.ofSession)}
      <For each={preview.value()?.dirtySubmodules}>
        {(path) => (
          <p class="hint">
            The submodule <code>{path}</code> has changes of its own. Commit them there first.
          </p>
        )}
      </For>
      <Show when={ticked().some((file) => file.otherEdits === "separable")}>
        <Checkbox checked={withOtherEdits()} onValue={setWithOtherEdits}>
          Also commit the other edits in these files
        </Checkbox>
      </Show>
      <Show
        when={files().length > 0}
        fallback={
          preview.value() && (
            <p class="empty">Everything {preview.value()?.dirtySubmodules.length ? "else " : ""}is committed.</p>
          )
        }
      >
        <TextArea
          aria-label="Commit message"
          placeholder="Commit message"
          value={message()}
          onValue={(text) => setPreference(key, text)}
          onKeyDown={(event) => isShortcut(event, "enter") && commit()}
        />
        <Alert message={drafting.failure()} />
        <div class="actions">
          <Button
            look="quiet"
            aria-disabled={drafting.busy() || paths().length === 0}
            onClick={() => paths().length > 0 && drafting.run(draft)}
          >
            <Sparkles />
            {drafting.busy() ? `${session.agent} is writing…` : `Ask ${session.agent} to write it`}
          </Button>
          <span class="hint">{isWorking() ? "After this turn" : pluralize(paths().length, "file")}</span>
          <Button
            look="primary"
            title={shortcutLabel("enter")}
            aria-disabled={step.busy() || isWorking() || paths().length === 0}
            onClick={() => commit()}
          >
            Commit
          </Button>
        </div>
      </Show>
      <StepStatus step={step}>
        <Show when={step.outcome()?.failure?.cause === "guards"}>
          <Button look="danger" onClick={() => commit(true)}>
            Commit anyway
          </Button>
        </Show>
      </StepStatus>
    </section>
  );
}

const OTHER_EDITS = { separable: "Has other edits", overlapping: "Mixed with other edits" };

function Files(props: {
  name: string;
  files: UncommittedFile[];
  isTicked: (file: UncommittedFile) => boolean;
  onTick: (files: UncommittedFile[], on: boolean) => void;
}) {
  const [shown, setShown] = createSignal(PAGE);
  const files = createMemo(() => props.files);
  return (
    <Show when={files().length > 0}>
      <fieldset class="commit-files" aria-label={props.name}>
        <Checkbox
          class="label"
          checked={files().every(props.isTicked)}
          disabled={files()[0]?.required}
          onValue={(on) => props.onTick(files(), on)}
        >
          {props.name}
        </Checkbox>
        <ul>
          <For each={files().slice(0, shown())}>
            {(file) => (
              <li>
                <Checkbox
                  checked={props.isTicked(file)}
                  disabled={file.required}
                  onValue={(on) => props.onTick([file], on)}
                >
                  <code class="clipped" title={file.path}>
                    {file.path}
                  </code>
                </Checkbox>
                <Show when={file.otherEdits}>
                  {(edits) => (
                    <span
                      class="chip"
                      classList={{ plain: edits() === "separable", attention: edits() === "overlapping" }}
                      title="You or another session changed this file too"
                    >
                      {OTHER_EDITS[edits()]}
                    </span>
                  )}
                </Show>
                <span class="hint">
                  {[file.staged && !file.required && "Staged", KINDS[file.kind]].filter(Boolean).join(" · ")}
                </span>
              </li>
            )}
          </For>
          <Show when={files().length > shown()}>
            <li>
              <ShowMore unlisted={files().length - shown()} onClick={() => setShown(shown() + PAGE)} />
            </li>
          </Show>
        </ul>
      </fieldset>
    </Show>
  );
}
