import { Index, Show } from "solid-js";
import type { Diff, Output, ToolCall } from "../bridge/model";
import { DiffView } from "../diff/DiffView";
import { useOpenSession } from "../session/context";

export function CallDetails(props: {
  call: ToolCall;
  diffs: Diff[];
  output: Output | null;
  /** Leaves out the raw input where a command or a diff already says what the call does. */
  brief?: boolean;
}) {
  const { session } = useOpenSession();
  const shorten = (path: string) => (path.startsWith(`${session.dir}/`) ? path.slice(session.dir.length + 1) : path);
  const input = () => (props.brief && (props.call.command || props.diffs.length > 0) ? null : props.call.input);
  return (
    <div class="call-details">
      <Listing name="Command" text={props.call.command} />
      <Index each={props.diffs}>{(diff) => <DiffView diff={{ ...diff(), path: shorten(diff().path) }} />}</Index>
      <Listing name="Input" text={input()} />
      <Show when={props.output}>
        {(output) => (
          <figure class="listing">
            <figcaption>{props.brief ? "Details" : "Output"}</figcaption>
            <pre innerHTML={output().html} />
          </figure>
        )}
      </Show>
    </div>
  );
}

function Listing(props: { name: string; text: string | null }) {
  return (
    <Show when={props.text}>
      <figure class="listing">
        <figcaption>{props.name}</figcaption>
        <pre>{props.text}</pre>
      </figure>
    </Show>
  );
}
