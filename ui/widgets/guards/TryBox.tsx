import { createSignal, Show } from "solid-js";
import type { Guard } from "../../bridge/model";
import { createLookup } from "../../kit/lookup";
import { TextArea } from "../../kit/TextArea";
import { rulesApi } from "../../state/jfyi/rules";
import { filled } from "./guards";
import "./guards.css";

const VERDICTS = { deny: "Stopped", ask: "You are asked", allow: "Allowed without asking" };

/** Shows what the guards say of a command as it is typed. Nothing is run. */
export function TryBox(props: { guards: Guard[] }) {
  const [command, setCommand] = createSignal("");
  const tried = createLookup(
    () => (command().trim() ? { guards: filled(props.guards), command: command() } : undefined),
    (asked) => rulesApi.tryGuards(asked.guards, asked.command),
  );

  return (
    <Show when={props.guards.some(({ kind }) => kind === "command" || kind === "path")}>
      <div class="try-box">
        <TextArea
          aria-label="Try a command"
          placeholder="Try a command. It is not run."
          autocapitalize="off"
          spellcheck={false}
          value={command()}
          onValue={setCommand}
        />
        <p role="status" aria-label="Verdict" aria-busy={tried().stale}>
          <Show when={tried().value?.verdict} fallback={tried().failure ?? (tried().value && "No guard matches")}>
            {(verdict) => (
              <>
                <strong data-effect={verdict().effect}>{VERDICTS[verdict().effect]}:</strong>{" "}
                <code>{verdict().subject}</code>
              </>
            )}
          </Show>
        </p>
      </div>
    </Show>
  );
}
