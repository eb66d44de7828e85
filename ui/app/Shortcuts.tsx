import { For, Show } from "solid-js";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { shortcutLabel as held } from "../kit/keys";
import { setShortcutsShown, shortcutsShown } from "../state/dialogs";
import "./shortcuts.css";

const GROUPS: Record<string, [does: string, ...keys: string[]][]> = {
  Anywhere: [
    ["Search and commands", held("k")],
    ["New session", held("n")],
    ["Next session that needs you", held("j")],
    ["Back to the last page", held("[")],
    ["Zoom in, zoom out", held("+"), held("−")],
    ["Actual size", held("0")],
    ["Move in a list or a menu", "↑", "↓"],
    ["This list", held("/")],
  ],
  "In a session": [
    ["Find", held("f")],
    ["Your prompts", held("p")],
    ["Answer a permission request", held("1 … 9")],
    ["Stop the turn", "Esc"],
  ],
  "In a message": [
    ["Send, or queue during a turn", "Enter"],
    ["New line", "Shift Enter"],
    ["Interrupt and send now", held("enter")],
    ["Earlier prompts", "↑"],
    ["Mention a file", "@"],
    ["The agent’s commands", "/"],
  ],
  "In the editor": [
    ["Save", held("s")],
    ["Comment on a plan", held("l")],
    ["Move through a document", "↑", "↓"],
    ["Resize, from its left edge", "←", "→"],
  ],
};

export function Shortcuts() {
  const close = () => setShortcutsShown(false);
  return (
    <Show when={shortcutsShown()}>
      <Dialog
        title="Keyboard shortcuts"
        text="Tab reaches every control, and Esc closes a dialog or a menu."
        detail={<Groups />}
        onDismiss={close}
      >
        <Button onClick={close}>Close</Button>
      </Dialog>
    </Show>
  );
}

function Groups() {
  return (
    <div class="shortcut-groups">
      <For each={Object.entries(GROUPS)}>
        {([name, shortcuts]) => (
          <section aria-label={name}>
            <h3 class="label">{name}</h3>
            <dl>
              <For each={shortcuts}>
                {([does, ...keys]) => (
                  <div>
                    <dt>{does}</dt>
                    <For each={keys}>
                      {(key) => (
                        <dd>
                          <kbd>{key}</kbd>
                        </dd>
                      )}
                    </For>
                  </div>
                )}
              </For>
            </dl>
          </section>
        )}
      </For>
    </div>
  );
}
