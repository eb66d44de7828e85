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
import type { Diff, ItemId, Output, ToolCall } from "../bridge/model";
import { BlockView } from "./BlockView";
import { CallDetails } from "./CallDetails";
import { Fold, ItemFold } from "./Fold";
import { bodyOf, type Item } from "./items";
import type { Run } from "./rows";
import { kindOf, mishapOf, summarise } from "./summary";

export function RunRow(props: { run: Run }) {
  const summary = createMemo(() => summarise(props.run.steps().flatMap((step) => bodyOf(step, "tool")?.call ?? [])));
  return (
    <Fold
      class="run"
      open={props.run.open()}
      onToggle={props.run.setOpen}
      summary={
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
      }
    >
      <For each={props.run.steps()}>
        {(step) => (
          <Show when={bodyOf(step, "tool")} fallback={<Thought item={step} />}>
            {(tool) => <Call id={step.id} call={tool().call} diffs={tool().diffs} output={tool().output} />}
          </Show>
        )}
      </For>
    </Fold>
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

function Call(props: { id: ItemId; call: ToolCall; diffs: Diff[]; output: Output | null }) {
  const state = () => mishapOf(props.call) ?? (props.call.status === "running" ? "running" : undefined);
  return (
    <ItemFold
      item={props.id}
      class="call"
      summary={
        <>
          <Dynamic component={ICONS[kindOf(props.call)]} />
          <span class="clipped">{props.call.title}</span>
          <span class="hint" data-state={state()}>
            {state()}
          </span>
        </>
      }
    >
      <CallDetails call={props.call} diffs={props.diffs} output={props.output} />
    </ItemFold>
  );
}
