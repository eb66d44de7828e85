import { For } from "solid-js";
import { Alert } from "../kit/Alert";
import { IconButton } from "../kit/Button";
import { X } from "../kit/icons";
import { dismiss, troubles } from "./trouble";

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
