import { createEffect, createMemo, Index, on, Show } from "solid-js";
import type { GuardNote, ItemId, Location, Output } from "../../bridge/model";
import { Button } from "../../kit/Button";
import { makeKeyboardScrollable } from "../../kit/focus";
import type { Tool } from "../../state/items";
import { shortPath, useOpenSession } from "../../state/open-session";
import { interventionIn } from "../../state/permission";
import { DiffView } from "../../widgets/diff/DiffView";
import { RuleLink } from "../../widgets/RuleLink";
import { Pictures } from "./Pictures";
import { titleOf } from "./summary";

type Props = {
  id: ItemId;
  tool: Tool;
  /** Leaves out the raw input where a command or a diff already says what the call does. */
  brief?: boolean;
};

export function CallDetails(props: Props) {
  const call = () => props.tool.call;
  const diffs = () => props.tool.diffs;
  const onlyRepeats = () => call().input === JSON.stringify({ command: call().command }, null, 2);
  const input = () => (onlyRepeats() || (props.brief && (call().command || diffs().length > 0)) ? null : call().input);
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
      <Listing name="Command" text={call().command} />
      <Index each={diffs()}>
        {(diff) => <DiffView diff={diff()} caption={<FileLink path={diff().path} line={lineIn(diff().path)} />} />}
      </Index>
      <Listing name="Input" text={input()} />
      <Show when={props.tool.output}>{(output) => <OutputView {...props} output={output()} />}</Show>
      <Show when={call().exitCode !== null}>
        <p class="hint" data-state={call().exitCode === 0 ? undefined : "failed"}>
          Exit code {call().exitCode}
        </p>
      </Show>
      <Show when={props.tool.images > 0}>
        <Pictures item={props.id} count={props.tool.images} />
      </Show>
    </div>
  );
}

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

export function OutputView(props: Props & { output: Output }) {
  const { openPane } = useOpenSession();
  const html = createMemo(() => props.output.html);
  let text!: HTMLPreElement;
  /** Live output is followed until the user scrolls up in it. */
  let following = props.tool.call.status === "running";
  const noteScroll = () => {
    following = text.scrollHeight - text.scrollTop - text.clientHeight < 8;
  };
  createEffect(on(html, () => following && text.scrollTo(0, text.scrollHeight)));

  return (
    <figure class="listing">
      <figcaption>
        {props.brief ? "Details" : "Output"}
        <Show when={props.output.cut}>
          <Button
            look="quiet"
            onClick={() => openPane({ kind: "output", item: props.id, title: titleOf(props.tool.call) })}
          >
            Show all
          </Button>
        </Show>
      </figcaption>
      <pre
        ref={(box) => {
          text = box;
          makeKeyboardScrollable(box);
        }}
        class="ansi"
        innerHTML={html()}
        onScroll={noteScroll}
      />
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
