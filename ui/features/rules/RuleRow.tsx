import ChevronRight from "lucide-solid/icons/chevron-right";
import Pencil from "lucide-solid/icons/pencil";
import Trash from "lucide-solid/icons/trash";
import { createEffect, createMemo, createSignal, For, type JSX, Show } from "solid-js";
import type { RuleOverview } from "../../bridge/jfyi";
import type { Guard, RuleRecord } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button, IconButton } from "../../kit/Button";
import { CodeSpans } from "../../kit/CodeSpans";
import { Confirm } from "../../kit/Confirm";
import { pluralize } from "../../kit/format";
import { isFirstClick } from "../../kit/mouse";
import { Toggle } from "../../kit/Toggle";
import { createWork } from "../../kit/work";
import { ruleEdits } from "../../state/jfyi/drafts";
import { DEFAULT_CATEGORY, rulesApi, textOf } from "../../state/jfyi/rules";
import { GuardChips } from "../../widgets/guards/GuardChip";
import { accepted, describe, isEnforced } from "../../widgets/guards/guards";
import { type ProjectChoice, projectName } from "../../widgets/jfyi/ProjectSelect";
import { RuleEditor } from "./RuleEditor";
import { RuleEffect } from "./RuleEffect";
import { fieldsOf } from "./RuleForm";
import { tallyOf } from "./wording";

type Details = "enforcement" | "history";

/** A rule, or its editor. Only the window gives the props after `projects`, as they come from the engine. */
export function RuleRow(props: {
  rule: RuleOverview;
  projects: ProjectChoice[];
  record?: RuleRecord;
  /** Whether the user came to the page for this rule. */
  revealed?: boolean;
  enforcement?: () => JSX.Element;
  /** Shown in the history of a rule that has no guards. */
  unguarded?: () => JSX.Element;
}) {
  const work = createWork();
  const [details, setDetails] = createSignal<Details>();
  const sources = () => props.rule.source_note_ids.length;
  const editing = createMemo(() => ruleEdits.ids().includes(props.rule.id));
  const hasTally = () => props.enforcement && (props.record || props.rule.guards.some(isEnforced));
  const isOverridden = (guard: Guard) => props.record?.oftenOverridden.map(describe).includes(describe(guard));

  function edit() {
    const opened = textOf(props.rule);
    ruleEdits.open({ id: props.rule.id, fields: fieldsOf(opened), opened });
  }

  function accept(index: number) {
    const seen = textOf(props.rule);
    const guards = seen.guards.map((guard, at) => (at === index ? accepted(guard) : guard));
    return work.run(() => rulesApi.edit(props.rule.id, { ...seen, guards }, seen));
  }

  function followReveal(row: HTMLElement) {
    createEffect(() => {
      if (!props.revealed) return;
      setDetails("enforcement");
      // The page restores its own scroll position first.
      requestAnimationFrame(() => {
        row.focus({ preventScroll: true });
        row.scrollIntoView({ block: "center" });
      });
    });
  }

  const Disclosure = (own: { of: Details; children: JSX.Element }) => (
    <button
      type="button"
      class="disclosure"
      aria-expanded={details() === own.of}
      onClick={() => setDetails(details() === own.of ? undefined : own.of)}
    >
      <ChevronRight class="chevron" />
      {own.children}
    </button>
  );

  return (
    <Show when={!editing()} fallback={<RuleEditor id={props.rule.id} rule={props.rule} projects={props.projects} />}>
      <article
        ref={followReveal}
        class="line rule"
        classList={{ off: !props.rule.enabled, revealed: props.revealed }}
        aria-label={props.rule.text}
        tabIndex={-1}
      >
        <Toggle
          aria-label="Give this rule to agents"
          aria-checked={props.rule.enabled}
          onClick={() => work.run(() => rulesApi.enable(props.rule, !props.rule.enabled))}
        />
        <div class="line-body">
          <p class="line-text" dir="auto">
            <CodeSpans text={props.rule.text} />
          </p>
          <GuardChips
            guards={props.rule.guards}
            beside={(guard, index) => (
              <>
                <Show when={guard().pending}>
                  <span class="hint">Imported</span>
                  <Button
                    look="quiet"
                    aria-disabled={work.busy()}
                    onClick={(event) => isFirstClick(event) && accept(index)}
                  >
                    Accept
                  </Button>
                </Show>
                <Show when={isOverridden(guard())}>
                  <span class="chip attention">Often overridden</span>
                  <Button look="quiet" onClick={edit}>
                    Narrow it
                  </Button>
                </Show>
              </>
            )}
          />
          <p class="line-facts">
            <Show when={props.rule.category !== DEFAULT_CATEGORY}>
              <span class="chip clipped">{props.rule.category}</span>
            </Show>
            <For each={props.rule.displaced_in}>
              {(project) => <span class="chip plain clipped">Displaced in {projectName(props.projects, project)}</span>}
            </For>
            <For each={props.rule.left_out_in}>
              {(project) => (
                <span class="chip attention clipped">
                  Does not fit
                  {project && props.rule.scope === "global" && ` in ${projectName(props.projects, project)}`}
                </span>
              )}
            </For>
            <Show when={hasTally()}>
              <Disclosure of="enforcement">{tallyOf(props.rule.guards, props.record)}</Disclosure>
            </Show>
            <Show when={props.rule.told} fallback="Agents are not told this rule">
              <Disclosure of="history">History{sources() > 0 && ` · from ${pluralize(sources(), "note")}`}</Disclosure>
            </Show>
          </p>
          <Show when={details() === "enforcement" && hasTally()}>{props.enforcement?.()}</Show>
          <Show when={details() === "history"}>
            <RuleEffect rule={props.rule}>
              <Show when={props.rule.guards.length === 0}>{props.unguarded?.()}</Show>
            </RuleEffect>
          </Show>
          <Alert message={work.failure()} />
        </div>
        <div class="actions">
          <IconButton label="Edit rule" onClick={edit}>
            <Pencil />
          </IconButton>
          <Confirm
            title="Delete this rule?"
            text={props.rule.text}
            verb="Delete"
            detail={sources() > 0 && <p>Its notes go back to the inbox, unless another rule has them.</p>}
            onConfirm={() => rulesApi.remove(props.rule)}
            label="Delete rule"
          >
            <Trash />
          </Confirm>
        </div>
      </article>
    </Show>
  );
}
