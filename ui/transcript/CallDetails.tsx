import { Index, Show } from "solid-js";
import type { Diff, ToolCall } from "../bridge/model";
import { DiffView } from "../diff/DiffView";
import { useOpenSession } from "../session/context";

export function CallDetails(props: {
  call: ToolCall;
  diffs: Diff[];
  /** Leaves out the raw input where a command or a diff already says what the call does. */
  brief?: boolean;
}) {
  const { session } = useOpenSession();
  const shorten = (path: string) => (path.startsWith(`${session.dir}/`) ? path.slice(session.dir.length + 1) : path);
  const output = () => {
    const texts = props.call.content.flatMap((content) => (content.kind === "text" ? unfence(content.text) : []));
    return [...texts, props.call.terminalOutput].filter(Boolean).join("\n");
  };
  const input = () => (props.brief && (props.call.command || props.diffs.length > 0) ? null : props.call.input);
  return (
    <div class="call-details">
      <Output name="Command" text={props.call.command} />
      <Index each={props.diffs}>{(diff) => <DiffView diff={{ ...diff(), path: shorten(diff().path) }} />}</Index>
      <Output name="Input" text={input()} />
      <Output name={props.brief ? "Details" : "Output"} text={output()} />
    </div>
  );
}

/** Agents wrap raw output in a code fence, which a listing has no use for. */
function unfence(text: string): string {
  return /^(`{3,})[^\n`]*\n(.*)\n\1\n?$/s.exec(text)?.[2] ?? text;
}

function Output(props: { name: string; text: string | null }) {
  return (
    <Show when={props.text}>
      <figure class="listing">
        <figcaption>{props.name}</figcaption>
        <pre>{props.text}</pre>
      </figure>
    </Show>
  );
}
