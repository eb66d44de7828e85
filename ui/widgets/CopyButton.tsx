import { createSignal } from "solid-js";
import { Button } from "../kit/Button";
import { CONFIRMATION, copy } from "../kit/clipboard";
import { report } from "../state/errors";

export function CopyButton(props: { label: string; text: () => string | Promise<string> }) {
  const [copied, setCopied] = createSignal(false);
  function confirm() {
    setCopied(true);
    setTimeout(() => setCopied(false), CONFIRMATION);
  }
  return (
    <Button look="quiet" onClick={() => copy(props.text()).then(confirm, report)}>
      {copied() ? "Copied" : props.label}
    </Button>
  );
}
