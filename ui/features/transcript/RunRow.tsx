import Brain from "lucide-solid/icons/brain";
import CircleX from "lucide-solid/icons/circle-x";
import FileText from "lucide-solid/icons/file-text";
import Globe from "lucide-solid/icons/globe";
import Pencil from "lucide-solid/icons/pencil";
import Search from "lucide-solid/icons/search";
import Terminal from "lucide-solid/icons/terminal";
import Trash from "lucide-solid/icons/trash";
import Wrench from "lucide-solid/icons/wrench";
import { createMemo, For, Index, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import { pluralize } from "../../kit/format";
import { elapsed, SECOND } from "../../kit/time";
import { bodyOf, type Item, type Tool } from "../../state/items";
import { Fold, ItemFold } from "../../widgets/Fold";
import { BlockView } from "./BlockView";
import { CallDetails, OutputView } from "./CallDetails";
import type { Run } from "./rows";
import { failureOf, kindOf, summarise, titleOf } from "./summary";

export function RunRow(props: { run: Run }) {
  const summary = createMemo(() => summarise(props.run.steps().flatMap((step) => bodyOf(step, "tool")?.call ?? [])));
  const duration = () => {
    // The time that the user took to answer is not known apart from the rest.
    if (props.run.steps().some((step) => bodyOf(step, "tool")?.call.permission)) return undefined;
    const [start, end] = [props.run.steps()[0]?.at, Date.parse(props.run.endedAt() ?? "")];
    return start && end - Date.parse(start) >= 2 * SECOND ? elapsed(start, end) : undefined;
  };
  /** The latest command shows its output without a click while it runs, and if it has failed. */
  const featured = createMemo(() => {
    const step = props.run.steps().findLast((it) => bodyOf(it, "tool")?.call.toolKind === "execute");
    const call = step && bodyOf(step, "tool")?.call;
    return call && (call.status === "running" || failureOf(call) === "failed") && !props.run.open() ? step : undefined;
  });
  const hasFailure = () => props.run.steps().some((step) => hasFailed(bodyOf(step, "tool")));
  const fold = (
    <Fold
      class="run"
      open={props.run.open()}
      onToggle={props.run.setOpen}
      summary={
        <>
          <Show when={hasFailure()}>
            <CircleX class="failure-mark" />
          </Show>
          <span class="clipped">
            <Index each={summary()}>
              {(phrase) => (
                <>
                  {phrase()[0]}
                  <Show when={phrase()[1]}>{(code) => <code>{code()}</code>}</Show>
                </>
              )}
            </Index>
          </span>
          <Show when={duration()}>
            <span class="duration" aria-hidden="true">
              · {duration()}
            </span>
          </Show>
        </>
      }
    >
      <Steps steps={props.run.steps()} run={props.run} />
    </Fold>
  );
  return (
    <>
      {fold}
      <Show when={featured()} keyed>
        {(step) => (
          <FeaturedOutput step={step} named={props.run.steps().filter((it) => bodyOf(it, "tool")).length > 1} />
        )}
      </Show>
    </>
  );
}

const hasFailed = (tool: Tool | undefined) => tool !== undefined && failureOf(tool.call) === "failed";

function FeaturedOutput(props: { step: Item; named: boolean }) {
  const { step } = props;
  const shown = () => {
    const tool = bodyOf(step, "tool");
    return tool?.output && { tool, output: tool.output };
  };
  return (
    <Show when={shown()}>
      {(it) => (
        <div class="featured-output call-details stack">
          <OutputView id={step.id} tool={it().tool} output={it().output} named={props.named} />
        </div>
      )}
    </Show>
  );
}

function Steps(props: { steps: Item[]; run: Run }) {
  return (
    <For each={props.steps}>
      {(step) => (
        <Show when={bodyOf(step, "tool")} fallback={<Thought item={step} />}>
          {(tool) => <Call item={step} tool={tool()} run={props.run} />}
        </Show>
      )}
    </For>
  );
}

function Thought(props: { item: Item }) {
  return (
    <div class="thought">
      <For each={props.item.slots()}>{(slot) => <BlockView slot={slot} />}</For>
    </div>
  );
}

const ICONS = {
  read: FileText,
  edit: Pencil,
  delete: Trash,
  move: FileText,
  search: Search,
  execute: Terminal,
  think: Brain,
  fetch: Globe,
  switch_mode: Wrench,
  other: Wrench,
};

function Call(props: { item: Item; tool: Tool; run: Run }) {
  const call = () => props.tool.call;
  const state = () => failureOf(call()) ?? (call().status === "running" ? "running" : undefined);
  const delegated = () => props.run.delegated().get(props.item) ?? [];
  return (
    <ItemFold
      item={props.item.id}
      class="call"
      summary={
        <>
          <Show when={hasFailed(props.tool)} fallback={<Dynamic component={ICONS[kindOf(call())]} />}>
            <CircleX class="failure-mark" />
          </Show>
          <span class="clipped">{titleOf(call())}</span>
          <Show when={delegated().length > 0}>
            <span class="hint">{pluralize(delegated().length, "call")}</span>
          </Show>
          <span class="hint" data-state={state()}>
            {state()}
          </span>
        </>
      }
    >
      <Show when={delegated().length > 0}>
        <fieldset class="subagent" aria-label="Subagent's calls">
          <Steps steps={delegated()} run={props.run} />
        </fieldset>
      </Show>
      <CallDetails id={props.item.id} tool={props.tool} />
    </ItemFold>
  );
}
