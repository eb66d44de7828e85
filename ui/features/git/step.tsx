import { createSignal, type JSX, Show } from "solid-js";
import { openLink } from "../../bridge/desktop";
import { ask } from "../../bridge/engine";
import type { GitFailure, GitOutcome } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { parseHtml } from "../../kit/Markdown";
import { createWork } from "../../kit/work";
import { dispatch, showError } from "../../state/errors";
import { useOpenSession } from "../../state/open-session";
import { OutputText } from "../../widgets/OutputText";

export type Step = ReturnType<typeof createStep>;

/** One git step at a time, and how the latest ended. */
export function createStep() {
  const work = createWork();
  const [doing, setDoing] = createSignal<string>();
  const [outcome, setOutcome] = createSignal<GitOutcome>();

  const run = (name: string, act: () => Promise<GitOutcome | undefined>, onDone?: (outcome?: GitOutcome) => unknown) =>
    work.run(async () => {
      setOutcome(undefined);
      setDoing(name);
      const ended = await act().finally(() => setDoing(undefined));
      setOutcome(ended);
      if (!ended?.failure) await onDone?.(ended);
    });

  return { busy: work.busy, problem: work.failure, doing, outcome, run };
}

/** A step's progress, or its failure with the ways out of that. `children` are more of those. */
export function StepStatus(props: { step: Step; children?: JSX.Element }) {
  const { session } = useOpenSession();
  const { step } = props;

  function send({ cause, summary, output }: GitFailure) {
    if (cause === "conflict")
      return step.run("Merging the base in…", () => ask({ type: "resolveConflicts", session: session.id }));
    return step.run("Sending…", () =>
      ask({ type: "sendGitFailure", session: session.id, summary, output: parseHtml(output.html).textContent ?? "" }),
    );
  }

  return (
    <>
      <Show when={step.doing()}>
        <div class="actions git-progress">
          <p role="status">{step.doing()}</p>
          <Button onClick={() => dispatch({ type: "cancelGit", session: session.id })}>Cancel</Button>
        </div>
      </Show>
      <Alert message={step.problem()} />
      <Show when={step.outcome()?.failure} keyed>
        {(failure) => (
          <div
            class="git-failure stack"
            ref={(box) => requestAnimationFrame(() => box.scrollIntoView({ block: "nearest" }))}
          >
            <Alert message={failure.summary} />
            <Show when={failure.output.html}>
              <div class="listing">
                <OutputText html={failure.output.html} start="failure" />
              </div>
            </Show>
            <div class="actions">
              {props.children}
              <Show when={step.outcome()?.url}>
                {(url) => <Button onClick={() => openLink(url()).catch(showError)}>Open the compare page</Button>}
              </Show>
              <Show when={failure.cause !== "dirty_base"}>
                <Button onClick={() => send(failure)}>Send to the agent</Button>
              </Show>
            </div>
          </div>
        )}
      </Show>
    </>
  );
}
