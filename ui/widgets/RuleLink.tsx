import { CodeSpans } from "../kit/CodeSpans";
import { showRule } from "../state/navigation";

/** A rule's words, which open it on the Rules page. */
export function RuleLink(props: { of: { rule: number; text: string } }) {
  return (
    <button type="button" class="rule-link link clipped" title={props.of.text} onClick={() => showRule(props.of.rule)}>
      <CodeSpans text={props.of.text} />
    </button>
  );
}
