import X from "lucide-solid/icons/x";
import { For } from "solid-js";
import { Alert } from "../kit/Alert";
import { IconButton } from "../kit/Button";
import { dismissError, errors } from "../state/errors";
import "./error-toasts.css";

export function ErrorToasts() {
  return (
    <div class="error-toasts">
      <For each={errors()}>
        {(message) => (
          <div class="error-toast">
            <Alert message={message} />
            <IconButton label="Dismiss" onClick={() => dismissError(message)}>
              <X />
            </IconButton>
          </div>
        )}
      </For>
    </div>
  );
}
