import { createSignal } from "solid-js";
import { Button } from "../kit/Button";
import { CONFIRMATION_MS, copy } from "../kit/clipboard";
import { showError } from "../state/errors";

export function CopyButton(props: { label: string; text: () => string | Promise<string> }) {
  const [copied, setCopied] = createSignal(false);
  function confirm() {
    setCopied(true);
    setTimeout(() => setCopied(false), CONFIRMATION_MS);
  }
  return (
    <Button look="quiet" onClick={() => copy(props.text()).then(confirm, showError)}>
      {copied() ? "Copied" : props.label}
    </Button>
  );
}
