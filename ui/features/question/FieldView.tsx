import { createEffect, createUniqueId, Index, Match, Show, Switch } from "solid-js";
import type { Bounds, Choice, Field, Input, JsonValue } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Checkbox } from "../../kit/Checkbox";
import { pluralize } from "../../kit/format";
import { TextField } from "../../kit/TextField";

type Props = { field: Field; value: JsonValue; objection?: string; onValue: (value: JsonValue) => void };

export function FieldView(props: Props) {
  let box!: HTMLDivElement;
  // In a long form, the field may be out of sight of the button.
  createEffect(() => props.objection && box.querySelector("input")?.focus());
  return (
    <div ref={box} class="question-entry">
      <Control {...props} />
      <Alert message={props.objection} />
    </div>
  );
}

function Control(props: Props) {
  const id = createUniqueId();
  const input = () => props.field.input;
  const choices = () => {
    const kind = input();
    return "choices" in kind ? kind.choices : undefined;
  };
  const hint = () =>
    [props.field.description, ...limitsOf(input()), props.field.required && "Required"].filter(Boolean).join(" · ");

  return (
    <Switch
      fallback={
        <div class="question-field">
          <label for={id}>{props.field.title}</label>
          <span class="hint" id={`${id}-hint`}>
            {hint()}
          </span>
          <TextField
            id={id}
            aria-describedby={`${id}-hint`}
            dir="auto"
            aria-invalid={props.objection !== undefined}
            aria-required={props.field.required}
            inputMode={input().kind === "number" ? "decimal" : undefined}
            value={String(props.value ?? "")}
            onValue={props.onValue}
          />
        </div>
      }
    >
      <Match when={input().kind === "switch"}>
        <Checkbox class="question-choice" checked={props.value === true} onValue={props.onValue}>
          <span>
            {props.field.title} <span class="hint">{props.field.description}</span>
          </span>
        </Checkbox>
      </Match>
      <Match when={choices()}>
        {(offered) => (
          <fieldset class="question-field">
            <legend>{props.field.title}</legend>
            <span class="hint">{hint()}</span>
            <Index each={offered()}>{(choice) => <ChoiceView {...props} group={id} choice={choice()} />}</Index>
          </fieldset>
        )}
      </Match>
    </Switch>
  );
}

function ChoiceView(props: Props & { group: string; choice: Choice }) {
  const several = () => props.field.input.kind === "several";
  const chosen = () => (Array.isArray(props.value) ? props.value : [props.value]).filter((id) => id !== null);
  const isChosen = () => chosen().includes(props.choice.id);
  const toggled = () => (isChosen() ? chosen().filter((id) => id !== props.choice.id) : [...chosen(), props.choice.id]);
  return (
    <label class="question-choice">
      <input
        type={several() ? "checkbox" : "radio"}
        name={props.group}
        aria-invalid={props.objection !== undefined}
        checked={isChosen()}
        onChange={() => props.onValue(several() ? toggled() : props.choice.id)}
      />
      <span>
        {props.choice.name}
        <Show when={props.choice.description}>
          <span class="hint"> {props.choice.description}</span>
        </Show>
      </span>
    </label>
  );
}

const FORMATS = new Map([
  ["email", "An e-mail address"],
  ["uri", "An address such as https://example.com"],
  ["date", "A date such as 2026-01-31"],
  ["date-time", "A time such as 2026-01-31T09:30:00Z"],
]);

function limitsOf(input: Input): (string | null | undefined)[] {
  if (input.kind === "several") return [rangeOf(input.count, "choice")];
  if (input.kind === "text") {
    const pattern = input.pattern && `Must match ${input.pattern}`;
    return [FORMATS.get(input.format ?? ""), rangeOf(input.length, "character"), pattern];
  }
  if (input.kind !== "number") return [];
  const from = input.minimum === null ? "" : ` from ${input.minimum}`;
  const to = input.maximum === null ? "" : ` up to ${input.maximum}`;
  return [`A ${input.whole ? "whole " : ""}number${from}${to}`];
}

function rangeOf({ minimum, maximum }: Bounds, unit: string): string | undefined {
  if (maximum === null) return minimum ? `At least ${pluralize(minimum, unit)}` : undefined;
  if (minimum === maximum) return pluralize(maximum, unit);
  return `${minimum ? `${minimum} to` : "At most"} ${pluralize(maximum, unit)}`;
}
