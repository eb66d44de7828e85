import Check from "lucide-solid/icons/check";
import Copy from "lucide-solid/icons/copy";
import { createSignal, Show } from "solid-js";
import { Alert } from "./Alert";
import { Button } from "./Button";
import { shortcutLabel } from "./keys";
import { SECOND } from "./time";
import { createWork } from "./work";
import "./copyable.css";

/** Text that is meant to be pasted somewhere else. */
export function Copyable(props: { label: string; text: string }) {
  const work = createWork();
  const [copied, setCopied] = createSignal<string>();
  let block!: HTMLPreElement;

  async function copy() {
    try {
      await navigator.clipboard.writeText(props.text);
      setCopied(props.text);
      setTimeout(() => setCopied(undefined), 3 * SECOND);
    } catch (cause) {
      // Browsers deny the clipboard to a remote page that is not served over HTTPS.
      getSelection()?.selectAllChildren(block);
      throw new Error(`This page may not use the clipboard. Press ${shortcutLabel("c")} to copy.`, { cause });
    }
  }

  return (
    <section class="copyable" aria-label={props.label}>
      <pre ref={block}>{props.text}</pre>
      <Button look="quiet" onClick={() => work.run(copy)}>
        <Show when={copied() === props.text} fallback={[<Copy />, "Copy"]}>
          <Check />
          Copied
        </Show>
      </Button>
      <Alert message={work.failure()} />
    </section>
  );
}
