import CloudOff from "lucide-solid/icons/cloud-off";
import { Show } from "solid-js";
import { status } from "../../bridge/engine";
import "./remote.css";

export function ConnectionBar() {
  const lost = () => {
    const now = status();
    return now.state === "lost" && now;
  };
  return (
    <Show when={lost()}>
      {(now) => (
        <p class="top-bar lost" role="status" aria-label="Connection">
          <CloudOff />
          <span>
            <strong>Not connected. Trying again…</strong> {now().why || "Your draft is kept."}
          </span>
        </p>
      )}
    </Show>
  );
}
