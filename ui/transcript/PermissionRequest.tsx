import FileText from "lucide-solid/icons/file-text";
import ShieldQuestionMark from "lucide-solid/icons/shield-question-mark";
import { Index, Show } from "solid-js";
import { ask } from "../bridge/engine";
import type { Diff, ItemId, Output, ToolCall } from "../bridge/model";
import { Alert } from "../kit/Alert";
import { Button } from "../kit/Button";
import { createWork } from "../kit/work";
import { useOpenSession } from "../session/context";
import { CallDetails } from "./CallDetails";
import { answerOf, isAsking, planOf } from "./permission";

/** A request that waits, or the one line that an agent's own plan keeps after its answer. */
export function PermissionRequest(props: { id: ItemId; call: ToolCall; diffs: Diff[]; output: Output | null }) {
  const { readPlan } = useOpenSession();
  return (
    <Show
      when={isAsking(props.call)}
      fallback={
        <article class="settled" aria-label="Agent's plan">
          <div class="settled-line">
            <FileText />
            <span class="outcome">Agent's plan</span>
            <span class="subject clipped">{answerOf(props.call)?.name ?? "Not answered"}</span>
            <Button look="quiet" onClick={() => readPlan(props.id)}>
              Read plan
            </Button>
          </div>
        </article>
      }
    >
      <article class="card attention permission" aria-label="Permission request">
        <span class="badge">
          <ShieldQuestionMark />
        </span>
        <div class="card-text">
          <p class="hint">Needs your permission</p>
          <p>{props.call.title}</p>
        </div>
        <Show
          when={planOf(props.call)}
          fallback={<CallDetails call={props.call} diffs={props.diffs} output={props.output} brief />}
        >
          <Button onClick={() => readPlan(props.id)}>
            <FileText />
            Read plan
          </Button>
        </Show>
        <PermissionOptions id={props.id} call={props.call} />
      </article>
    </Show>
  );
}

export function PermissionOptions(props: { id: ItemId; call: ToolCall }) {
  const work = createWork();
  const options = () => props.call.permission?.options ?? [];
  const suggested = () => options().find((option) => option.kind === "allow_once");
  const answer = (option: string) => work.run(() => ask({ type: "answerPermission", item: props.id, option }));
  return (
    <>
      <Alert message={work.failure()} />
      <div class="actions">
        <Index each={options()}>
          {(option) => (
            <Button
              look={option() === suggested() ? "primary" : undefined}
              aria-disabled={work.busy()}
              onClick={() => answer(option().id)}
            >
              {option().name}
            </Button>
          )}
        </Index>
      </div>
    </>
  );
}
