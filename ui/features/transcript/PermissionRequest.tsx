import FileText from "lucide-solid/icons/file-text";
import ShieldQuestionMark from "lucide-solid/icons/shield-question-mark";
import { type ComponentProps, createSignal, Index, type JSX, Match, Show, Switch, splitProps } from "solid-js";
import { ask } from "../../bridge/engine";
import type { ItemId, ToolCall } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { hasTouchScreen, shortcutLabel } from "../../kit/keys";
import { isFirstClick } from "../../kit/mouse";
import { createWork } from "../../kit/work";
import { dispatch } from "../../state/errors";
import type { Tool } from "../../state/items";
import { useOpenSession } from "../../state/open-session";
import { answerOf, awaitsPermission, denialDigit, planOf, rankedOptions } from "../../state/permission";
import { createQuery } from "../../state/query";
import { DenialForm } from "../corrections/DenialForm";
import { denialDraftOf } from "../corrections/drafts";
import { Allowance } from "./Allowance";
import { CallDetails } from "./CallDetails";
import { firstRequest } from "./shortcuts";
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
        <p>{titleOf(call())}</p>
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
            <Show when={denialDigit(call())}>
              {(digit) => (
                <Choice request={props.id} digit={digit()} onClick={() => denial.open({ text: "" })}>
                  Deny and say why
                </Choice>
              )}
            </Show>
          </PermissionOptions>
        </Match>
      </Switch>
    </article>
  );
}

export function PermissionOptions(props: { id: ItemId; call: ToolCall; children?: JSX.Element }) {
  const work = createWork();
  const options = () => rankedOptions(props.call).map((option, rank) => ({ ...option, digit: rank + 1 }));
  // A failure is a toast, because this card goes at once if another client has answered first.
  const answer = (option: string) => work.run(() => dispatch({ type: "answerPermission", item: props.id, option }));
  const choices = (verdict: "allow" | "reject") => (
    <Index
      each={options()
        .filter(({ kind }) => kind.startsWith(verdict))
        .reverse()}
    >
      {(option) => (
        <Choice
          request={props.id}
          digit={option().digit}
          look={
            option().digit === 1 && option().kind === "allow_once" && !props.call.deniedBefore ? "primary" : undefined
          }
          aria-disabled={work.busy()}
          // The second half of a double click may be meant for the button that was here before, such as Cancel.
          onClick={(event) => isFirstClick(event) && answer(option().id)}
        >
          {option().name}
        </Choice>
      )}
    </Index>
  );
  return (
    <div class="actions permission-options">
      {props.children}
      {choices("reject")}
      {/* Where the buttons need two lines, those that allow stay together. */}
      <div class="actions">{choices("allow")}</div>
    </div>
  );
}

/** A button of a request. It shows its shortcut while the shortcuts answer that request. */
function Choice(props: ComponentProps<typeof Button> & { request: ItemId; digit: number }) {
  const { items } = useOpenSession();
  const [own, rest] = splitProps(props, ["request", "digit", "children"]);
  const shortcut = () =>
    own.digit <= 9 && !hasTouchScreen() && firstRequest(items)?.id === own.request
      ? shortcutLabel(String(own.digit))
      : undefined;
  return (
    <Button title={shortcut()} {...rest}>
      {own.children}
      <Show when={shortcut()}>
        <span class="keys" aria-hidden="true">
          {shortcut()}
        </span>
      </Show>
    </Button>
  );
}
