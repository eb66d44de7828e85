import Plus from "lucide-solid/icons/plus";
import { createEffect, createSignal, Index, onCleanup } from "solid-js";
import type { Guard } from "../../bridge/model";
import { Button } from "../../kit/Button";
import { GuardFields } from "./GuardFields";
import "./guards.css";

type Props = { guards: Guard[]; onChange: (guards: Guard[]) => void };

/** Edits a list of guards, within the caller's form. `onValidity` says whether none of them is known to be bad. */
export function GuardEditor(props: Props & { onValidity?: (valid: boolean) => void }) {
  const [bad, setBad] = createSignal<Record<number, boolean>>({});
  createEffect(() => props.onValidity?.(!props.guards.some((_, index) => bad()[index])));
  onCleanup(() => props.onValidity?.(true));

  return (
    <div class="guard-editor stack">
      <Index each={props.guards}>
        {(guard, index) => (
          <GuardFields
            label={`Guard ${index + 1}`}
            guard={guard()}
            explained={props.guards.findIndex(({ kind }) => kind === guard().kind) === index}
            onChange={(changed) => props.onChange(props.guards.with(index, changed))}
            onRemove={() => props.onChange(props.guards.toSpliced(index, 1))}
            onBad={(isBad) => setBad((all) => ({ ...all, [index]: isBad }))}
          />
        )}
      </Index>
      <AddGuard guards={props.guards} onChange={props.onChange} />
    </div>
  );
}

export function AddGuard(props: Props) {
  function add({ currentTarget }: { currentTarget: HTMLElement }) {
    const around = currentTarget.closest("form") ?? currentTarget.parentElement;
    props.onChange([...props.guards, { kind: "command", pattern: "", effect: "deny" }]);
    queueMicrotask(() => around?.querySelector<HTMLElement>(".guard-fields:last-of-type textarea")?.focus());
  }

  return (
    <Button look="quiet" title="A guard stops an agent that breaks the rule" onClick={add}>
      <Plus />
      Add guard
    </Button>
  );
}
