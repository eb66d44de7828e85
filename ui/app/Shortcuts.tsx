import { For, Show } from "solid-js";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { shortcutLabel as shortcut } from "../kit/keys";
import { setShortcutsShown, shortcutsShown } from "../state/dialogs";
import "./shortcuts.css";

const GROUPS: Record<string, [action: string, ...keys: string[]][]> = {
  Anywhere: [
    ["Search and commands", shortcut("k")],
    ["New session", shortcut("n")],
    ["Next session that needs you", shortcut("j")],
    ["Back to the last page", shortcut("[")],
    ["Zoom in, zoom out", shortcut("+"), shortcut("−")],
    ["Actual size", shortcut("0")],
    ["Move in a list or a menu", "↑", "↓"],
    ["This list", shortcut("/")],
  ],
  "In a session": [
    ["Find", shortcut("f")],
    ["Your prompts", shortcut("p")],
    ["Allow once, or submit an answer", shortcut("1")],
    ["Always allow", shortcut("2")],
    ["Deny, or skip a question", shortcut("3")],
    ["Deny and say why", shortcut("4")],
    ["Always deny", shortcut("5")],
    ["Terminal", shortcut("`")],
    ["Stop the turn", "Esc"],
  ],
  "In a review": [
    ["Next and previous file", "J", "K"],
    ["Next and previous hunk", "N", "P"],
    ["Mark the file as viewed", "V"],
  ],
  "In a message": [
    ["Send, or queue during a turn", "Enter"],
    ["New line", "Shift Enter"],
    ["Interrupt and send now", shortcut("enter")],
    ["Add to the running turn", "Alt Enter"],
    ["Earlier prompts", "↑"],
    ["Mention a file", "@"],
    ["The agent’s commands", "/"],
  ],
  "In the editor": [
    ["Save", shortcut("s")],
    ["Comment on a plan", shortcut("l")],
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
                {([action, ...keys]) => (
                  <div>
                    <dt>{action}</dt>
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
