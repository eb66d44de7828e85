import Pencil from "lucide-solid/icons/pencil";
import { Show } from "solid-js";
import { createStore } from "solid-js/store";
import { Dynamic } from "solid-js/web";
import { ask } from "../../bridge/engine";
import type { Card, ItemId, TaskText } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button, IconButton } from "../../kit/Button";
import { CodeSpans } from "../../kit/CodeSpans";
import { withoutMarks } from "../../kit/format";
import { TextArea } from "../../kit/TextArea";
import { createWork } from "../../kit/work";
import { useOpenSession } from "../../state/open-session";
import { RuleProposal } from "./RuleProposal";
import { CARD_KINDS, descriptionOf, referencesOf, subjectOf } from "./wording";
import "./cards.css";

/** Edits to proposed tasks. They live outside the component, because scrolling unmounts rows. */
const [edits, setEdits] = createStore<Record<ItemId, TaskText>>({});

/** A card that needs a decision: it is pending, or it failed and can be retried. */
export function OpenCard(props: { id: ItemId; card: Card }) {
  const { session, details, openCard } = useOpenSession();
  const work = createWork();
  const action = () => props.card.action;
  const kind = () => CARD_KINDS[action().type];
  const failed = () => props.card.state === "failed";
  const task = () => edits[props.id] ?? { title: subjectOf(action()), description: descriptionOf(action()) };

  function proposedRule() {
    const proposed = action();
    return proposed.type === "rule.propose" ? proposed.payload : undefined;
  }

  function caption() {
    const rule = proposedRule();
    if (rule) {
      const scope = rule.everywhere ? "every project" : session.project.name;
      return `${rule.rule === null ? kind().open : "Proposed guards for your rule"} · in ${scope}`;
    }
    const flags = details.rail.filter(({ card }) => card.action.type === "knowledge.flag").length;
    if (failed()) return `${kind().noun} failed`;
    const bundles = action().type === "knowledge.flag" && flags > 1;
    return bundles ? `${kind().open} · captured together with ${flags - 1} more` : kind().open;
  }

  let titleField: HTMLInputElement | undefined;
  function edit() {
    setEdits(props.id, task());
    titleField?.focus();
    // The transcript has made room for the taller card only after the next frame.
    requestAnimationFrame(() => setTimeout(() => titleField?.closest(".row")?.scrollIntoView({ block: "nearest" })));
  }

  function confirm(): Promise<unknown> {
    switch (action().type) {
      case "task.create":
        return ask({ type: "confirmTask", card: props.id, task: task() });
      case "knowledge.flag":
        return ask({ type: "captureFlags", card: props.id });
      case "rule.propose":
        return ask({ type: "confirmRule", card: props.id });
      case "plan.create":
      case "knowledge.review":
        return openCard(props.id);
    }
  }

  return (
    <article
      class="card"
      classList={{ attention: action().type === "plan.create", editing: props.id in edits, rule: !!proposedRule() }}
      aria-label={kind().open}
    >
      <span class="badge">
        <Dynamic component={kind().Icon} />
      </span>
      <div class="card-text stack">
        <p class="hint">{caption()}</p>
        <Show when={proposedRule()}>{(rule) => <RuleProposal rule={rule()} project={session.project.key} />}</Show>
        <Show when={props.id in edits} fallback={!proposedRule() && <Proposal card={props.card} />}>
          <input
            type="text"
            aria-label="Task title"
            ref={titleField}
            value={task().title}
            onInput={(event) => setEdits(props.id, "title", event.currentTarget.value)}
          />
          <TextArea
            aria-label="Task description"
            placeholder="Description"
            value={task().description}
            onValue={(description) => setEdits(props.id, "description", description)}
          />
        </Show>
        <Alert message={work.failure() ?? (failed() ? props.card.reason : null)} />
      </div>
      <div class="actions">
        <Show when={action().type === "task.create" && !(props.id in edits)}>
          <IconButton label="Edit task" onClick={edit}>
            <Pencil />
          </IconButton>
        </Show>
        <Button aria-disabled={work.busy()} onClick={() => work.run(() => ask({ type: "cancelCard", card: props.id }))}>
          Cancel
        </Button>
        <Button look="primary" aria-disabled={work.busy()} onClick={() => work.run(confirm)}>
          {failed() ? "Retry" : kind().button}
        </Button>
      </div>
    </article>
  );
}

function Proposal(props: { card: Card }) {
  return (
    <>
      <p>
        <CodeSpans text={subjectOf(props.card.action)} />
      </p>
      <Show when={descriptionOf(props.card.action)}>
        {(text) => (
          <p class="description">
            <CodeSpans text={withoutMarks(text())} />
          </p>
        )}
      </Show>
      <Show when={referencesOf(props.card.action).join(", ")}>{(names) => <code>{names()}</code>}</Show>
    </>
  );
}
