import { createSignal, For, Show } from "solid-js";
import type { Snippet } from "../../bridge/jfyi";
import { Copyable } from "../../kit/Copyable";
import { SegmentedControl } from "../../kit/SegmentedControl";
import { PageSection } from "../../widgets/page/PageSection";

const PLACEHOLDER = "YOUR_TOKEN";
const TRANSPORTS = { stdio: "Over stdio", http: "Over HTTP" };

/** Renders the text between backticks as code. */
const withCode = (note: string) => note.split("`").map((run, index) => (index % 2 ? <code>{run}</code> : run));

export function Snippets(props: { snippets: Snippet[]; token: string | undefined }) {
  const [picked, pick] = createSignal<string>();
  const agents = () => [...new Set(props.snippets.map((snippet) => snippet.agent))];
  const agent = () => picked() ?? agents()[0];

  return (
    <PageSection
      title="Connect an agent"
      hint="Agents in Frond are connected already. These are for your terminal."
      control={
        <SegmentedControl
          label="Agent"
          choices={agents().map((name) => ({ value: name, name }))}
          value={agent()}
          onValue={pick}
        />
      }
    >
      <For each={props.snippets.filter((snippet) => snippet.agent === agent())}>
        {(entry) => (
          <div class="to-copy stack">
            <p class="hint">
              <strong>{TRANSPORTS[entry.transport]}.</strong> {withCode(entry.note)}
            </p>
            <Copyable
              label={TRANSPORTS[entry.transport]}
              text={entry.snippet.replaceAll(PLACEHOLDER, props.token ?? PLACEHOLDER)}
            />
            <Show when={entry.snippet.includes(PLACEHOLDER) && !props.token}>
              <p class="hint">Make an agent token below, and it takes the place of {PLACEHOLDER}.</p>
            </Show>
          </div>
        )}
      </For>
    </PageSection>
  );
}
