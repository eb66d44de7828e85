import { Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Turn } from "../../state/items";
import { CopyButton } from "../../widgets/CopyButton";
import { TurnChanges } from "../changes/TurnChanges";
import { TurnCorrections } from "../corrections/TurnCorrections";

/** The footer of a finished turn. It is one slim line, unless the turn changed files or was corrected. */
export function TurnFooter({ turn }: { turn: Turn }) {
  return (
    <div class="turn-footer">
      <Show when={turn.view()?.changes}>{(summary) => <TurnChanges turn={turn.id} summary={summary()} />}</Show>
      <div class="turn-tools">
        <Show when={turn.reply()}>
          {(reply) => <CopyButton label="Copy reply" text={() => ask({ type: "replyText", item: reply().id })} />}
        </Show>
        <Show when={turn.view()}>{(view) => <TurnCorrections turn={view()} />}</Show>
      </div>
    </div>
  );
}
