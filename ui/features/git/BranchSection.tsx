import Check from "lucide-solid/icons/check";
import { createSignal, For, Match, Show, Switch } from "solid-js";
import { openLink } from "../../bridge/desktop";
import { ask } from "../../bridge/engine";
import type { BranchStatus, GitOutcome } from "../../bridge/model";
import { Button } from "../../kit/Button";
import { Checkbox } from "../../kit/Checkbox";
import { formatNumber, pluralize } from "../../kit/format";
import { TextArea } from "../../kit/TextArea";
import { TextField } from "../../kit/TextField";
import { openSessionDialog } from "../../state/dialogs";
import { dispatch, showError } from "../../state/errors";
import { useOpenSession } from "../../state/open-session";
import { createStep, type Step, StepStatus } from "./step";

type Props = { status: BranchStatus };

/** What can be done with the branch's commits: merge them, push them, or ask for a review. */
export function BranchSection(props: Props) {
  const { session } = useOpenSession();
  const step = createStep();
  const [picked, setPicked] = createSignal<string>();
  const remote = () => picked() ?? props.status.remotes[0] ?? "";
  const [isRequesting, setIsRequesting] = createSignal(false);
  const [squash, setSquash] = createSignal<string>();
  const canPush = () => props.status.branch !== null && props.status.remotes.length > 0;
  const canMerge = () => props.status.ahead > 0;
  const isHeld = () => step.busy() || session.activity !== "idle";
  const summary = createSummary(() => props.status);

  const push = () =>
    step.run(`Pushing to ${remote()}…`, () => ask({ type: "push", session: session.id, remote: remote() }));
  const merge = (stash = false) =>
    step.run("Merging…", () => ask({ type: "merge", session: session.id, squash: squash() ?? null, stash }));

  return (
    <Show when={canPush() || canMerge() || props.status.merged}>
      <section class="branch-section stack" aria-label="Branch">
        <Show when={canMerge()} fallback={props.status.merged && <AfterMerge base={props.status.base} />}>
          <h3 class="label">
            {pluralize(props.status.ahead, "commit")} for {props.status.base}
          </h3>
          <ol class="subjects">
            <For each={props.status.subjects}>{(subject) => <li class="clipped">{subject}</li>}</For>
          </ol>
          <Show when={!isRequesting()}>
            <Checkbox
              checked={squash() !== undefined}
              onValue={(on) =>
                setSquash(on ? [summary.title(), summary.body()].filter(Boolean).join("\n\n") : undefined)
              }
            >
              Squash into one commit
            </Checkbox>
            <Show when={squash() !== undefined}>
              <TextArea aria-label="Squashed commit's message" value={squash() ?? ""} onValue={setSquash} />
            </Show>
            <Show when={props.status.dirty}>
              {(count) => <p class="hint">A merge leaves out the {pluralize(count(), "file")} not committed.</p>}
            </Show>
          </Show>
        </Show>
        <Switch>
          <Match when={isRequesting()}>
            <RequestForm
              step={step}
              remote={remote()}
              title={summary.title()}
              body={summary.body()}
              onClose={() => setIsRequesting(false)}
            />
          </Match>
          <Match when={canPush() || canMerge()}>
            <div class="actions">
              <Show when={canPush()}>
                <span class="hint">{pushState(props.status)}</span>
                <Show when={props.status.remotes.length > 1}>
                  <select aria-label="Remote" onChange={(event) => setPicked(event.currentTarget.value)}>
                    <For each={props.status.remotes}>
                      {(name) => <option selected={name === remote()}>{name}</option>}
                    </For>
                  </select>
                </Show>
                <Button aria-disabled={isHeld()} title={`Push to ${remote()}`} onClick={push}>
                  Push
                </Button>
                <Show when={canMerge()}>
                  <Button aria-disabled={isHeld()} onClick={() => setIsRequesting(true)}>
                    Open a pull request
                  </Button>
                </Show>
              </Show>
              <Show when={canMerge()}>
                <Button
                  look={props.status.dirtyOfSession === 0 ? "primary" : undefined}
                  aria-disabled={isHeld()}
                  onClick={() => merge()}
                >
                  Merge
                </Button>
              </Show>
            </div>
          </Match>
        </Switch>
        <StepStatus step={step}>
          <Show when={step.outcome()?.failure?.cause === "dirty_base"}>
            <Button title="`git stash pop` brings them back" onClick={() => merge(true)}>
              Stash them and merge
            </Button>
          </Show>
        </StepStatus>
        <Show when={!step.outcome()?.failure && step.outcome()?.url}>
          {(url) => (
            <button type="button" class="link clipped" onClick={() => openLink(url()).catch(showError)}>
              {url()}
            </button>
          )}
        </Show>
      </section>
    </Show>
  );
}

function pushState({ unpushed }: BranchStatus): string {
  if (unpushed === null) return "Not pushed";
  return unpushed === 0 ? "Pushed" : `${formatNumber(unpushed)} to push`;
}

/** A title and a body for the branch as a whole. */
function createSummary(status: () => BranchStatus) {
  const { session, details } = useOpenSession();
  const subjects = () => status().subjects.filter((subject) => !subject.startsWith("Merge branch "));
  const only = () => (subjects().length === 1 ? subjects()[0] : undefined);
  return {
    title: () => only() ?? details.task?.title ?? session.title,
    body: () =>
      only()
        ? ""
        : subjects()
            .map((subject) => `- ${subject}`)
            .join("\n"),
  };
}

function RequestForm(props: { step: Step; remote: string; title: string; body: string; onClose: () => void }) {
  const { session } = useOpenSession();
  const [title, setTitle] = createSignal(props.title);
  const [body, setBody] = createSignal(props.body);

  function open(outcome?: GitOutcome) {
    props.onClose();
    return outcome?.url && openLink(outcome.url);
  }

  function submit(event: Event) {
    event.preventDefault();
    const request = { session: session.id, remote: props.remote, title: title(), body: body() };
    void props.step.run("Opening the pull request…", () => ask({ type: "openPullRequest", ...request }), open);
  }

  return (
    <form class="stack" aria-label="Pull request" onSubmit={submit}>
      <TextField aria-label="Title" placeholder="Title" focused value={title()} onValue={setTitle} />
      <TextArea aria-label="Description" placeholder="Description" value={body()} onValue={setBody} />
      <div class="actions">
        <Button onClick={() => props.onClose()}>Not now</Button>
        <Button type="submit" look="primary" aria-disabled={props.step.busy()}>
          Push to {props.remote} and open it
        </Button>
      </div>
    </form>
  );
}

function AfterMerge(props: { base: string | null }) {
  const { session, details } = useOpenSession();
  return (
    <div class="after-merge actions">
      <Check />
      <p role="status">Merged into {props.base}.</p>
      <Show when={details.task?.closed === false && details.task}>
        {(task) => (
          <Button title={task().title} onClick={() => dispatch({ type: "closeTask", task: task().id, closed: true })}>
            Close the task
          </Button>
        )}
      </Show>
      <Show when={session.worktree}>
        <Button onClick={() => openSessionDialog(session, "worktree")}>Remove the worktree</Button>
      </Show>
    </div>
  );
}
