import X from "lucide-solid/icons/x";
import { For } from "solid-js";
import { Alert } from "../kit/Alert";
import { IconButton } from "../kit/Button";
import { dismiss, troubles } from "../state/errors";
import "./error-toasts.css";

export function Troubles() {
  return (
    <div class="troubles">
      <For each={troubles()}>
        {(message) => (
          <div class="trouble">
            <Alert message={message} />
            <IconButton label="Dismiss" onClick={() => dismiss(message)}>
              <X />
            </IconButton>
          </div>
        )}
      </For>
    </div>
  );
}
