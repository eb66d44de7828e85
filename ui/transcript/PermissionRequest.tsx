import ShieldQuestionMark from "lucide-solid/icons/shield-question-mark";
import { Index } from "solid-js";
import { ask } from "../bridge/engine";
import type { Diff, ItemId, ToolCall } from "../bridge/model";
import { Alert } from "../kit/Alert";
import { Button } from "../kit/Button";
import { createWork } from "../kit/work";
import { CallDetails } from "./CallDetails";

export function PermissionRequest(props: { id: ItemId; call: ToolCall; diffs: Diff[] }) {
  const work = createWork();
  const options = () => props.call.permission?.options ?? [];
  const suggested = () => options().find((option) => option.kind === "allow_once");
  const answer = (option: string) => work.run(() => ask({ type: "answerPermission", item: props.id, option }));
  return (
    <article class="card attention permission" aria-label="Permission request">
      <span class="badge">
        <ShieldQuestionMark />
      </span>
      <div class="card-text">
        <p class="hint">Needs your permission</p>
        <p>{props.call.title}</p>
      </div>
      <CallDetails call={props.call} diffs={props.diffs} brief />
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
    </article>
  );
}
