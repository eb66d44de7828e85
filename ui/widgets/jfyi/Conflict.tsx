import { type JSX, Show } from "solid-js";
import { Button } from "../../kit/Button";
import "./jfyi.css";

/** Warns that the rule or note being edited was changed elsewhere. Without `text`, it was deleted. */
export function Conflict(props: {
  kind: "rule" | "note";
  text?: string;
  facts?: string;
  onOverwrite: () => void;
  children?: JSX.Element;
}) {
  return (
    <div class="rule-warnings conflict" role="alert">
      <Show
        when={props.text}
        fallback={
          <p>
            <strong>This {props.kind} was deleted elsewhere.</strong> You can add your text as a new one.
          </p>
        }
      >
        <p>
          <strong>This {props.kind} was changed elsewhere.</strong> Cancel to keep it as it now reads:
        </p>
        <blockquote>
          <div dir="auto">{props.text}</div>
          {props.children}
          <p class="hint">{props.facts}</p>
        </blockquote>
        <Button onClick={() => props.onOverwrite()}>Replace it with mine</Button>
      </Show>
    </div>
  );
}
