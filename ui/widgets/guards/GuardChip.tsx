import ListChecks from "lucide-solid/icons/list-checks";
import ShieldBan from "lucide-solid/icons/shield-ban";
import ShieldCheck from "lucide-solid/icons/shield-check";
import ShieldOff from "lucide-solid/icons/shield-off";
import ShieldQuestionMark from "lucide-solid/icons/shield-question-mark";
import { Index, type JSX, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import type { Guard } from "../../bridge/model";
import { phrasesOf } from "./guards";
import "./guards.css";

const ICONS = { deny: ShieldBan, ask: ShieldQuestionMark, allow: ShieldCheck };

/** A guard in words. It wraps and is never cut short, because the user agrees to what it shows. */
export function GuardChip(props: { guard: Guard }) {
  const icon = () => (props.guard.kind === "run" ? ListChecks : ICONS[props.guard.effect]);
  return (
    <span class="guard-chip" classList={{ pending: props.guard.pending }}>
      <Dynamic component={props.guard.pending ? ShieldOff : icon()} />
      <span>
        {props.guard.pending && "Off: "}
        {phrasesOf(props.guard).map((phrase, index) => [index > 0 && " ", index % 2 ? <code>{phrase}</code> : phrase])}
      </span>
    </span>
  );
}

/** `beside` adds to a guard's line. */
export function GuardChips(props: { guards: Guard[]; beside?: (guard: () => Guard, index: number) => JSX.Element }) {
  return (
    <Show when={props.guards.length > 0}>
      <ul class="guard-chips" aria-label="Guards">
        <Index each={props.guards}>
          {(guard, index) => (
            <li>
              <GuardChip guard={guard()} />
              {props.beside?.(guard, index)}
            </li>
          )}
        </Index>
      </ul>
    </Show>
  );
}
