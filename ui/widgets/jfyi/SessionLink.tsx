import { type JSX, Show } from "solid-js";
import { useHost } from "../../state/jfyi/host";
import "./jfyi.css";

/** A session's title, which leads to `place` in its transcript. `fallback` stands in where nothing can open it. */
export function SessionLink(props: { session: string | null; place?: string | null; fallback?: JSX.Element }) {
  const host = useHost();
  return (
    <Show when={props.session && host?.sessionTitle(props.session)} fallback={props.fallback}>
      {(title) => (
        <button
          type="button"
          class="session-link link clipped"
          title={props.place ? "Show this in the transcript" : "Open the session"}
          onClick={() => props.session && host?.open(props.session, props.place)}
        >
          {title()}
        </button>
      )}
    </Show>
  );
}
