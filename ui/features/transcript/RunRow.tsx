import Brain from "lucide-solid/icons/brain";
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
import { CallDetails } from "./CallDetails";
import type { Run } from "./rows";
import { failureOf, kindOf, summarise, titleOf } from "./summary";

export function RunRow(props: { run: Run }) {
  const summary = createMemo(() => summarise(props.run.steps().flatMap((step) => bodyOf(step, "tool")?.call ?? [])));
  const duration = () => {
    const [start, end] = [props.run.steps()[0]?.at, Date.parse(props.run.endedAt() ?? "")];
    return start && end - Date.parse(start) >= 2 * SECOND ? elapsed(start, end) : undefined;
  };
  return (
    <Fold
      class="run"
      open={props.run.open()}
      onToggle={props.run.setOpen}
      summary={
        <>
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
          <Dynamic component={ICONS[kindOf(call())]} />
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
