import FileText from "lucide-solid/icons/file-text";
import ShieldQuestionMark from "lucide-solid/icons/shield-question-mark";
import { Index, type JSX, Show } from "solid-js";
import { ask } from "../bridge/engine";
import type { ItemId, ToolCall } from "../bridge/model";
import { Alert } from "../kit/Alert";
import { Button } from "../kit/Button";
import { shortcutLabel } from "../kit/keys";
import { createWork } from "../kit/work";
import { useOpenSession } from "../session/context";
import { CallDetails } from "./CallDetails";
import type { Tool } from "./items";
import { answerOf, isAsking, planOf, rankedOptions } from "./permission";
import { firstRequest } from "./shortcuts";
import { titleOf } from "./summary";

/** A request that waits, or the one line that an agent's own plan keeps after its answer. */
export function PermissionRequest(props: { id: ItemId; tool: Tool }) {
  const { read } = useOpenSession();
  const readPlan = () => read({ kind: "plan", item: props.id });
  return (
    <Show
      when={isAsking(props.tool.call)}
      fallback={
        <article class="settled" aria-label="Agent's plan">
          <div class="settled-line">
            <FileText />
            <span class="outcome">Agent's plan</span>
            <span class="subject clipped">{answerOf(props.tool.call)?.name ?? "Not answered"}</span>
            <Button look="quiet" onClick={readPlan}>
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
          <p>{titleOf(props.tool.call)}</p>
        </div>
        <Show when={!planOf(props.tool.call)}>
          <CallDetails id={props.id} tool={props.tool} brief />
        </Show>
        <PermissionOptions id={props.id} call={props.tool.call}>
          <Show when={planOf(props.tool.call)}>
            <Button onClick={readPlan}>
              <FileText />
              Read plan
            </Button>
          </Show>
        </PermissionOptions>
      </article>
    </Show>
  );
}

export function PermissionOptions(props: { id: ItemId; call: ToolCall; children?: JSX.Element }) {
  const { items } = useOpenSession();
  const work = createWork();
  const options = () => rankedOptions(props.call).map((option, rank) => ({ ...option, digit: rank + 1 }));
  const shortcut = (digit: number) =>
    digit <= 9 && firstRequest(items)?.id === props.id ? shortcutLabel(String(digit)) : undefined;
  const answer = (option: string) => work.run(() => ask({ type: "answerPermission", item: props.id, option }));
  return (
    <>
      <Alert message={work.failure()} />
      <div class="actions permission-options">
        {props.children}
        <Index each={options().reverse()}>
          {(option) => (
            <Button
              look={option().digit === 1 && option().kind === "allow_once" ? "primary" : undefined}
              title={shortcut(option().digit)}
              aria-disabled={work.busy()}
              onClick={() => answer(option().id)}
            >
              {option().name}
              <Show when={shortcut(option().digit)}>
                {(keys) => (
                  <span class="keys" aria-hidden="true">
                    {keys()}
                  </span>
                )}
              </Show>
            </Button>
          )}
        </Index>
      </div>
    </>
  );
}
