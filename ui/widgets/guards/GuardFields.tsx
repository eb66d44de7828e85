import X from "lucide-solid/icons/x";
import { createEffect, For, Show } from "solid-js";
import type { Effect, Guard } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button, IconButton } from "../../kit/Button";
import { CodeSpans } from "../../kit/CodeSpans";
import { isComposing } from "../../kit/keys";
import { createLookup } from "../../kit/lookup";
import { TextArea } from "../../kit/TextArea";
import { TextField } from "../../kit/TextField";
import { rulesApi } from "../../state/jfyi/rules";
import { accepted, filled, subjectOf } from "./guards";

type Kind = Guard["kind"];

const KINDS: Record<Kind, { name: string; example: string; help: string; effects: Effect[] }> = {
  command: {
    name: "Command",
    example: "npm install|i|ci",
    help: "A program and its words. `|` gives alternatives for a word, and `*` stands for any text in one.",
    effects: ["deny", "ask", "allow"],
  },
  path: {
    name: "Path",
    example: "migrations/**",
    help: "Files that are written, moved or deleted, named as in `.gitignore`.",
    effects: ["deny", "ask", "allow"],
  },
  code: {
    name: "Added code",
    example: "console\\.log",
    help: "A regular expression for lines that an agent adds.",
    effects: ["deny", "ask"],
  },
  run: {
    name: "Must pass",
    example: "cargo test",
    help: "A command that Frond runs after a turn that changed such files, with its time limit in seconds.",
    effects: ["deny"],
  },
};

const EFFECTS = { deny: "Stop", ask: "Ask me", allow: "Allow" };
const VERBATIM = { autocapitalize: "off", autocomplete: "off", spellcheck: false } as const;

/** Every kind's fields together, so that what was typed survives a change of kind. */
type Fields = { kind: Kind; effect: Effect; subject: string; files?: string; timeout?: number; pending?: boolean };

function guardOf({ kind, effect, subject, files, timeout, pending }: Fields): Guard {
  const shared = { effect: KINDS[kind].effects.includes(effect) ? effect : "deny", pending };
  if (kind === "run") return { kind, command: subject, files: files || undefined, timeout, ...shared };
  if (kind === "code") return { kind, pattern: subject, files: files || undefined, ...shared };
  return { kind, pattern: subject, ...shared };
}

/** One guard in the editor. A bad pattern shows its cause in place of the help, which only an `explained` one has. */
export function GuardFields(props: {
  label: string;
  guard: Guard;
  explained: boolean;
  onChange: (guard: Guard) => void;
  onRemove: () => void;
  onBad: (bad: boolean) => void;
}) {
  const fields = (): Fields => ({ ...props.guard, subject: subjectOf(props.guard) });
  const set = (changed: Partial<Fields>) => props.onChange(guardOf({ ...fields(), ...changed }));
  const kind = () => KINDS[props.guard.kind];
  const runs = () => props.guard.kind === "run";
  const checked = createLookup(
    () => filled([props.guard])[0],
    (guard) => rulesApi.tryGuards([guard]),
  );
  createEffect(() => props.onBad(!checked().stale && checked().failure !== undefined));

  /** The field is a text area so that a long pattern is seen whole, but Enter acts as in a field of one line. */
  function submitOnEnter(event: KeyboardEvent & { currentTarget: HTMLTextAreaElement }) {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    event.currentTarget.form?.requestSubmit();
  }

  return (
    <fieldset class="guard-fields stack" aria-label={props.label}>
      <div class="fields">
        <select aria-label="Kind" onChange={(event) => set({ kind: event.currentTarget.value as Kind })}>
          <For each={Object.entries(KINDS)}>
            {([value, { name }]) => (
              <option value={value} selected={value === props.guard.kind}>
                {name}
              </option>
            )}
          </For>
        </select>
        <TextArea
          {...VERBATIM}
          aria-label={runs() ? "Command" : "Pattern"}
          aria-invalid={checked().failure !== undefined}
          placeholder={kind().example}
          value={fields().subject}
          onValue={(subject) => set({ subject })}
          onKeyDown={submitOnEnter}
        />
        <Show when={runs() || props.guard.kind === "code"}>
          <TextField
            {...VERBATIM}
            class="files"
            aria-label="Files"
            title="The files that it applies to, as in .gitignore"
            placeholder="All files"
            value={fields().files ?? ""}
            onValue={(files) => set({ files })}
          />
        </Show>
        <Show
          when={runs()}
          fallback={
            <select
              class="last"
              aria-label="Effect"
              onChange={(event) => set({ effect: event.currentTarget.value as Effect })}
            >
              <For each={kind().effects}>
                {(effect) => (
                  <option value={effect} selected={effect === props.guard.effect}>
                    {EFFECTS[effect]}
                  </option>
                )}
              </For>
            </select>
          }
        >
          <TextField
            class="last"
            aria-label="Time limit in seconds"
            title="Time limit in seconds"
            placeholder="300 s"
            inputmode="numeric"
            maxLength={6}
            onBeforeInput={(event) => /\D/.test(event.data ?? "") && event.preventDefault()}
            value={`${fields().timeout ?? ""}`}
            onValue={(seconds) => set({ timeout: seconds ? Number(seconds) : undefined })}
          />
        </Show>
        <IconButton label="Remove guard" onClick={() => props.onRemove()}>
          <X />
        </IconButton>
      </div>
      <Alert message={checked().failure} />
      <Show when={props.explained && !checked().failure}>
        <p class="hint">
          <CodeSpans text={kind().help} />
        </p>
      </Show>
      <Show when={props.guard.pending}>
        <p class="hint">
          It was imported, and is off until you accept it.
          <Button look="quiet" onClick={() => props.onChange(accepted(props.guard))}>
            Accept
          </Button>
        </p>
      </Show>
    </fieldset>
  );
}
