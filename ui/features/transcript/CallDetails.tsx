import { createMemo, createSignal, Index, Show } from "solid-js";
import type { GuardNote, ItemId, Location, Output, ToolCall } from "../../bridge/model";
import { Button } from "../../kit/Button";
import { makeKeyboardScrollable } from "../../kit/focus";
import type { Tool } from "../../state/items";
import { shortPath, useOpenSession } from "../../state/open-session";
import { interventionIn } from "../../state/permission";
import { DiffView } from "../../widgets/diff/DiffView";
import { Fold } from "../../widgets/Fold";
import { OutputText } from "../../widgets/OutputText";
import { RuleLink } from "../../widgets/RuleLink";
import { Pictures } from "./Pictures";
import { failureOf, titleOf } from "./summary";

type Props = {
  id: ItemId;
  tool: Tool;
  /** Leaves out the raw input where a command or a diff already says what the call does. */
  brief?: boolean;
};

export function CallDetails(props: Props) {
  const call = () => props.tool.call;
  const diffs = () => props.tool.diffs;
  const input = () => (call().command || (props.brief && diffs().length > 0) ? null : call().input);
  /** The line above shows a short command whole. */
  const command = () => (props.brief || !fitsTitle(call()) ? call().command : null);
  /** Most agents repeat the command as their input, and some add settings to it. */
  const hasSettings = () =>
    !props.brief &&
    call().command &&
    call().input &&
    call().input !== JSON.stringify({ command: call().command }, null, 2);
  const [showsInput, setShowsInput] = createSignal(false);
  const Printed = () => <Show when={props.tool.output}>{(output) => <OutputView {...props} output={output()} />}</Show>;
  const isOutputFirst = () => !props.brief && call().command !== null;
  const lineIn = (path: string) => call().locations.find((at) => at.path === path)?.line ?? null;
  const otherLocations = () => call().locations.filter((at) => !diffs().some((diff) => diff.path === at.path));
  return (
    <div class="call-details stack">
      <Show when={!interventionIn(call()) && call().guard}>
        {(note) => (
          <p class="by-rule">
            <span>{reasonOf(note())}</span> <RuleLink of={note()} />
          </p>
        )}
      </Show>
      <Show when={otherLocations().length > 0}>
        <div class="locations">
          <Index each={otherLocations()}>{(at) => <FileLink {...at()} />}</Index>
        </div>
      </Show>
      <Show when={isOutputFirst()}>
        <Printed />
      </Show>
      <Listing name="Command" text={command()} />
      <Index each={diffs()}>
        {(diff) => <DiffView diff={diff()} caption={<FileLink path={diff().path} line={lineIn(diff().path)} />} />}
      </Index>
      <Listing name="Input" text={input()} />
      <Show when={!isOutputFirst()}>
        <Printed />
      </Show>
      <Show when={call().exitCode !== null && !props.tool.output}>
        <p class="hint" data-state={failureOf(call())}>
          Exit code {call().exitCode}, and no output
        </p>
      </Show>
      <Show when={hasSettings()}>
        <Fold class="hint" open={showsInput()} onToggle={setShowsInput} summary="Input">
          <pre class="output" ref={makeKeyboardScrollable}>
            {call().input}
          </pre>
        </Fold>
      </Show>
      <Show when={props.tool.images > 0}>
        <Pictures item={props.id} count={props.tool.images} />
      </Show>
    </div>
  );
}

const MAX_TITLE_LENGTH = 70;

const fitsTitle = ({ command, title }: ToolCall) =>
  command !== null && title.includes(command) && title.length <= MAX_TITLE_LENGTH && !command.includes("\n");

function reasonOf({ state, guard }: GuardNote): string {
  if (state === "asked") return "Asked because of your rule:";
  return guard.effect === "allow" ? "Allowed by your rule:" : "Allowed once, despite your rule:";
}

function FileLink(props: Location) {
  const { session, openPane } = useOpenSession();
  return (
    <button
      type="button"
      class="file-link link"
      onClick={() => openPane({ kind: "file", path: props.path, line: props.line })}
    >
      {shortPath(session, props.path) + (props.line ? `:${props.line}` : "")}
    </button>
  );
}

export function OutputView(props: Props & { output: Output; named?: boolean }) {
  const { openPane } = useOpenSession();
  const html = createMemo(() => props.output.html);
  const hasFailed = createMemo(() => failureOf(props.tool.call) === "failed");
  const wasRunning = props.tool.call.status === "running";
  const exit = () => (props.tool.call.exitCode ? ` · exit code ${props.tool.call.exitCode}` : "");

  return (
    <figure class="listing" classList={{ failed: hasFailed() }}>
      <figcaption>
        <span class="clipped">
          {props.brief ? "Details" : `${props.named ? titleOf(props.tool.call) : "Output"}${exit()}`}
        </span>
        <Show when={props.output.cut}>
          <Button
            look="quiet"
            onClick={() => openPane({ kind: "output", item: props.id, title: titleOf(props.tool.call) })}
          >
            Show all
          </Button>
        </Show>
      </figcaption>
      <OutputText html={html()} start={hasFailed() ? "failure" : wasRunning ? "live" : "top"} />
    </figure>
  );
}

function Listing(props: { name: string; text: string | null }) {
  return (
    <Show when={props.text}>
      <figure class="listing">
        <figcaption>{props.name}</figcaption>
        <pre ref={makeKeyboardScrollable}>{props.text}</pre>
      </figure>
    </Show>
  );
}
