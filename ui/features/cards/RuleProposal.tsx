import { Show } from "solid-js";
import type { Action, Guard } from "../../bridge/model";
import { CodeSpans } from "../../kit/CodeSpans";
import { GuardChips } from "../../widgets/guards/GuardChip";
import { PastMatchList } from "../../widgets/guards/PastMatchList";

type ProposedRule = Extract<Action, { type: "rule.propose" }>["payload"];

/** What the user gives away by confirming a guard that does more than stop. */
function warningOf(guard: Guard): string | undefined {
  if (guard.kind === "run") return "Frond will run this on your computer, without asking.";
  return guard.effect === "allow" ? "Agents will do this without asking you." : undefined;
}

/** A rule or guards that an agent proposes. `project` is the session's key. */
export function RuleProposal(props: { rule: ProposedRule; project: string }) {
  return (
    <div class="rule-proposal stack">
      <p>
        <CodeSpans text={props.rule.text} />
      </p>
      <GuardChips
        guards={props.rule.guards}
        beside={(guard) => <Show when={warningOf(guard())}>{(text) => <strong>{text()}</strong>}</Show>}
      />
      <PastMatchList guards={props.rule.guards} project={props.rule.everywhere ? null : props.project} />
    </div>
  );
}
