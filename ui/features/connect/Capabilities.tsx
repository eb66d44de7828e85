import { Show } from "solid-js";
import type { EmbeddingsStatus, InForce } from "../../bridge/jfyi";
import { Alert } from "../../kit/Alert";
import { PageSection } from "../../widgets/page/PageSection";

const EMBEDDINGS: Record<EmbeddingsStatus["state"], { word: string; text: string }> = {
  off: { word: "Off", text: "Text is compared by its words. Set JFYI_ITR_ENABLED=true to compare it by meaning." },
  idle: { word: "Not loaded", text: "The model is loaded when first needed, and downloaded if it is not here." },
  downloading: { word: "Downloading", text: "The model is downloaded once." },
  ready: { word: "Ready", text: "Text is compared by meaning." },
  failed: { word: "Failed", text: "The model could not be loaded." },
};

const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(1)} MB`;

/** The status of JFYI's optional features on this machine. */
export function Capabilities(props: { settings: InForce }) {
  const embeddings = () => props.settings.embeddings;
  const sandbox = () => props.settings.sandbox;
  return (
    <PageSection title="On this machine">
      <ul class="rows">
        <li class="line">
          <div class="line-body">
            <p class="line-text">Embeddings</p>
            <p class="hint">{EMBEDDINGS[embeddings().state].text}</p>
            {details(embeddings())}
          </div>
          <span class="chip" classList={{ plain: embeddings().state !== "ready" }}>
            {EMBEDDINGS[embeddings().state].word}
          </span>
        </li>
        <li class="line">
          <div class="line-body">
            <p class="line-text">Script sandbox</p>
            <p class="hint">
              {sandbox().available ? "An agent's script can read its artifact, and has no network." : sandbox().reason}
            </p>
          </div>
          <span class="chip" classList={{ plain: !sandbox().available }}>
            {sandbox().available ? "Available" : "Unavailable"}
          </span>
        </li>
      </ul>
    </PageSection>
  );
}

function details(status: EmbeddingsStatus) {
  if (status.state === "downloading") return <Download done={status.done_bytes} total={status.total_bytes} />;
  return status.state === "failed" && <Alert message={status.error} />;
}

function Download(props: { done: number; total: number }) {
  return (
    <p class="line-facts download">
      <Show when={props.total} fallback={megabytes(props.done)}>
        {(total) => (
          <>
            <progress aria-label="Download of the model" value={props.done} max={total()} />
            {megabytes(props.done)} of {megabytes(total())}
          </>
        )}
      </Show>
    </p>
  );
}
