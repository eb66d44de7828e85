import ShieldBan from "lucide-solid/icons/shield-ban";
import ShieldCheck from "lucide-solid/icons/shield-check";
import ShieldEllipsis from "lucide-solid/icons/shield-ellipsis";
import ShieldExclamationPoint from "lucide-solid/icons/shield-exclamation-point";
import { createSignal, type JSX, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import { ask } from "../../bridge/engine";
import type { GuardNote, ItemId } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { returnFocusOnRemoval } from "../../kit/focus";
import { isFirstClick } from "../../kit/mouse";
import { createWork } from "../../kit/work";
import type { Tool } from "../../state/items";
import { shortPath, useOpenSession } from "../../state/open-session";
import { GuardChip } from "../../widgets/guards/GuardChip";
import { RuleLink } from "../../widgets/RuleLink";
import { CallDetails, OutputView } from "./CallDetails";
import "./guard-rows.css";

type Props = { id: ItemId; tool: Tool; note: GuardNote };

/** A call that a guard stopped, or the command of a `run` guard. */
export function GuardRow(props: Props) {
  return (
    <Show when={props.note.state === "check"} fallback={<Stop {...props} />}>
      <Check {...props} />
    </Show>
  );
}

function Stop(props: Props) {
  const { session } = useOpenSession();
  const work = createWork();
  const [open, setOpen] = createSignal(false);
  const call = () => props.tool.call;
  const path = () => (call().locations[0] ?? props.tool.diffs[0])?.path;
  const subject = () => (call().command ? props.note.subject : shortPath(session, path() ?? props.note.subject));
  const allow = () => work.run(() => ask({ type: "allowOnce", item: props.id }));

  return (
    <div class="guard-row" role="note" aria-label="Stopped call">
      <Line note={props.note} subject={subject()} open={open()} onToggle={setOpen} icon={<ShieldBan />} verb="Stopped">
        <Show when={props.note.state === "stopped"} fallback={<span class="chip plain">Allowed once</span>}>
          <Button
            ref={returnFocusOnRemoval}
            look="quiet"
            title="The agent may try this call once more. The rule stays in force."
            aria-disabled={work.busy()}
            onClick={(event) => isFirstClick(event) && allow()}
          >
            Allow once
          </Button>
        </Show>
      </Line>
      <Alert message={work.failure()} />
      <Show when={open()}>
        <div class="guard-details stack">
          <GuardChip guard={props.note.guard} />
          {/* The output of a stopped call only echoes the rule. */}
          <CallDetails id={props.id} tool={{ ...props.tool, output: null }} brief />
        </div>
      </Show>
    </div>
  );
}

const CHECKS = {
  running: { verb: "Checking", Icon: ShieldEllipsis },
  completed: { verb: "Check passed", Icon: ShieldCheck },
  failed: { verb: "Check failed", Icon: ShieldExclamationPoint },
  cancelled: { verb: "Check stopped", Icon: ShieldEllipsis },
};

function Check(props: Props) {
  const { session } = useOpenSession();
  const work = createWork();
  const status = () => props.tool.call.status;
  const [toggled, setToggled] = createSignal<boolean>();
  const open = () => toggled() ?? (status() === "running" || status() === "failed");
  const stop = () => work.run(() => ask({ type: "stop", session: session.id }));

  return (
    <div class="guard-row" role="note" aria-label="Check" data-status={status()}>
      <Line
        note={props.note}
        subject={props.note.subject}
        open={open()}
        onToggle={setToggled}
        icon={<Dynamic component={CHECKS[status()].Icon} />}
        verb={CHECKS[status()].verb}
      >
        <Show when={status() === "running"}>
          <Button ref={returnFocusOnRemoval} look="quiet" onClick={(event) => isFirstClick(event) && stop()}>
            Stop check
          </Button>
        </Show>
      </Line>
      <Alert message={work.failure()} />
      <Show when={open()}>
        <div class="guard-details call-details stack">
          <Show when={props.tool.output} fallback={<p class="hint">No output</p>}>
            {(output) => <OutputView id={props.id} tool={props.tool} output={output()} />}
          </Show>
        </div>
      </Show>
    </div>
  );
}

/** It is no `Fold`, because a summary may not hold a link or a button. */
function Line(props: {
  note: GuardNote;
  icon: JSX.Element;
  verb: string;
  subject: string;
  open: boolean;
  onToggle: (open: boolean) => void;
  children: JSX.Element;
}) {
  return (
    <div class="guard-line">
      <button
        type="button"
        class="guard-subject"
        aria-expanded={props.open}
        onClick={() => props.onToggle(!props.open)}
      >
        {props.icon}
        <span>{props.verb}</span> <code class="clipped">{props.subject}</code>
      </button>
      <span aria-hidden="true">·</span>
      <RuleLink of={props.note} />
      {props.children}
    </div>
  );
}
