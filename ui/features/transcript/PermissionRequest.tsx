import FileText from "lucide-solid/icons/file-text";
import ShieldQuestionMark from "lucide-solid/icons/shield-question-mark";
import { createSignal, Index, type JSX, Match, Show, Switch } from "solid-js";
import { ask } from "../../bridge/engine";
import type { ItemId, ToolCall } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { CodeSpans } from "../../kit/CodeSpans";
import { isFirstClick } from "../../kit/mouse";
import { createWork } from "../../kit/work";
import { dispatch } from "../../state/errors";
import type { Tool } from "../../state/items";
import { useOpenSession } from "../../state/open-session";
import { answerOf, awaitsPermission, canDeny, DIGITS, descriptionOf, optionsOf, planOf } from "../../state/permission";
import { createQuery } from "../../state/query";
import { Choice } from "../../widgets/Choice";
import { DenialForm } from "../corrections/DenialForm";
import { denialDraftOf } from "../corrections/drafts";
import { Allowance } from "./Allowance";
import { CallDetails } from "./CallDetails";
import { titleOf } from "./summary";

/** An open permission request. Once answered, only a request with the agent's plan keeps a row. */
export function PermissionRequest(props: { id: ItemId; tool: Tool }) {
  const { openPane } = useOpenSession();
  const readPlan = () => openPane({ kind: "plan", item: props.id });
  return (
    <Show
      when={awaitsPermission(props.tool.call)}
      fallback={
        <article class="closed-card" aria-label="Agent's plan">
          <div class="closed-line">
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
      <OpenRequest id={props.id} tool={props.tool} onReadPlan={readPlan} />
    </Show>
  );
}

function OpenRequest(props: { id: ItemId; tool: Tool; onReadPlan: () => void }) {
  const call = () => props.tool.call;
  /** The command stands below, so a title that only repeats it is left out. */
  function purpose() {
    const { command, title } = call();
    const isRepeat = command !== null && (title.includes(command) || command.includes(title.replace(/…$/, "")));
    return isRepeat ? descriptionOf(call()) : titleOf(call());
  }
  const denial = denialDraftOf(props.id);
  const allowance = createQuery({
    topics: ["profile"],
    params: () => ({ type: "draftAllowance" as const, item: props.id }),
    load: ask,
  });
  const [allowing, setAllowing] = createSignal(false);
  let allowButton: HTMLButtonElement | undefined;

  function cancelAllowing() {
    setAllowing(false);
    allowButton?.focus();
  }

  return (
    <article class="card attention permission" aria-label="Permission request">
      <span class="badge">
        <ShieldQuestionMark />
      </span>
      <div class="card-text stack">
        <div class="request-head">
          <p class="hint" classList={{ "denied-before": call().deniedBefore }}>
            {call().deniedBefore ? "You denied this before" : "Needs your permission"}
          </p>
          <Show when={allowance.value()?.length && !denial.fields()}>
            <Button ref={allowButton} look="quiet" aria-expanded={allowing()} onClick={() => setAllowing(true)}>
              Always allow, for every agent
            </Button>
          </Show>
        </div>
        <Show when={purpose()}>
          <p>{purpose()}</p>
        </Show>
        <Alert message={allowance.failure()} />
      </div>
      <Show when={!planOf(call())}>
        <CallDetails id={props.id} tool={props.tool} brief />
      </Show>
      <Switch>
        <Match when={denial.fields()}>
          <DenialForm request={props.id} />
        </Match>
        <Match when={allowing() && allowance.value()?.length}>
          <Allowance request={props.id} guards={allowance.value() ?? []} onCancel={cancelAllowing} />
        </Match>
        <Match when={true}>
          <PermissionOptions id={props.id} call={call()}>
            <Show when={planOf(call())}>
              <Button onClick={() => props.onReadPlan()}>
                <FileText />
                Read plan
              </Button>
            </Show>
            <Show when={canDeny(call())}>
              <Choice
                request={props.id}
                digit={DIGITS.explain}
                onClick={(event) => isFirstClick(event) && denial.open({ text: "" })}
              >
                Deny and say why
              </Choice>
            </Show>
          </PermissionOptions>
        </Match>
      </Switch>
    </article>
  );
}

export function PermissionOptions(props: { id: ItemId; call: ToolCall; children?: JSX.Element }) {
  const work = createWork();
  // A failure is a toast, because this card goes at once if another client has answered first.
  const answer = (option: string) => work.run(() => dispatch({ type: "answerPermission", item: props.id, option }));
  return (
    <div class="permission-options">
      <Index each={optionsOf(props.call)}>
        {(option) => (
          <Choice
            request={props.id}
            digit={option().digit}
            look={option().digit === DIGITS.allow_once && !props.call.deniedBefore ? "primary" : undefined}
            aria-disabled={work.busy()}
            // The second half of a double click may be meant for the button that was here before, such as Cancel.
            onClick={(event) => isFirstClick(event) && answer(option().id)}
          >
            <span>
              <CodeSpans text={option().name} />
            </span>
          </Choice>
        )}
      </Index>
      {props.children}
    </div>
  );
}
