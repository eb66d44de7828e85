import { createResource, createSignal, For, Match, onMount, Switch } from "solid-js";
import { Virtualizer, type VirtualizerHandle } from "virtua/solid";
import { ask, hasCode } from "../../bridge/engine";
import type { Location, Preview } from "../../bridge/model";
import { isLocal } from "../../bridge/place";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { messageOf } from "../../kit/failure";
import { createWork } from "../../kit/work";
import { shortPath, useOpenSession } from "../../state/open-session";
import { Pane } from "../../widgets/pane/Pane";
import { PaneDocument } from "../../widgets/pane/PaneDocument";
import { linesOf } from "./lines";
import "./preview.css";

/** A file as it is on disk now, at the line that the agent named. */
export function FilePane(props: { location: Location; onClose: () => void }) {
  const { session } = useOpenSession();
  const { path, line } = props.location;
  const [outside, setOutside] = createSignal(false);
  const [preview] = createResource(
    () => ({ outside: outside() }),
    (consent) => ask({ type: "preview", session: session.id, path, ...consent }),
  );
  // Solid wraps a rejection that is not an `Error`, such as the engine's failure, as the `cause` of one.
  const failure = (): unknown => preview.error?.cause ?? preview.error;
  const asksFirst = () => hasCode(failure(), "outside");
  const work = createWork();
  const openInEditor = () => work.run(() => ask({ type: "openInEditor", session: session.id, path, line }));

  return (
    <Pane
      name="Preview"
      title={shortPath(session, path)}
      tooltip={path}
      tools={
        isLocal() &&
        !preview.loading &&
        !asksFirst() && (
          <Button look="quiet" onClick={openInEditor}>
            Open in editor
          </Button>
        )
      }
      closeLabel="Close preview"
      onClose={props.onClose}
    >
      <div class="preview-alert">
        <Alert message={work.failure()} />
      </div>
      <PaneDocument name="File">
        <Switch>
          <Match when={asksFirst()}>
            <div class="preview-question">
              <p>{messageOf(failure())} Show it anyway?</p>
              <div class="actions">
                <Button onClick={props.onClose}>Cancel</Button>
                <Button look="primary" onClick={() => setOutside(true)}>
                  Show file
                </Button>
              </div>
            </div>
          </Match>
          <Match when={preview.error}>
            <Alert message={messageOf(failure())} />
          </Match>
          <Match when={preview()} keyed>
            {(file) => <NumberedLines file={file} line={line} />}
          </Match>
        </Switch>
      </PaneDocument>
    </Pane>
  );
}

function NumberedLines(props: { file: Preview; line: number | null }) {
  const lines = linesOf(props.file.blocks);
  let list: VirtualizerHandle | undefined;
  onMount(() => props.line && list?.scrollToIndex(Math.min(props.line, lines.length) - 1, { align: "center" }));
  return (
    <Virtualizer ref={list} data={lines} itemSize={19}>
      {(tokens, index) => (
        <pre class="code file-line" data-number={index() + 1} aria-current={index() + 1 === props.line && "location"}>
          <For each={tokens}>{(token) => <span class={token.colour}>{token.text}</span>}</For>
        </pre>
      )}
    </Virtualizer>
  );
}
