import { Show } from "solid-js";
import { ask } from "../../bridge/engine";
import { Button } from "../../kit/Button";
import { setRewinding } from "../../state/dialogs";
import type { Turn } from "../../state/items";
import { useOpenSession } from "../../state/open-session";
import { CopyButton } from "../../widgets/CopyButton";
import { TurnBreaches } from "../changes/Breaches";
import { TurnChanges } from "../changes/TurnChanges";
import { TurnCorrections } from "../corrections/TurnCorrections";

/** A finished turn's footer: one slim line, unless the turn changed files, broke a rule or was corrected. */
export function TurnFooter({ turn }: { turn: Turn }) {
  const { session, items } = useOpenSession();
  return (
    <div class="turn-footer" classList={{ earlier: items.last()?.turn !== turn.id }}>
      <Show when={turn.view()?.changes}>{(summary) => <TurnChanges turn={turn.id} summary={summary()} />}</Show>
      <Show when={turn.view()?.breaches.length}>
        <TurnBreaches turn={turn.id} breaches={turn.view()?.breaches ?? []} />
      </Show>
      <div class="turn-tools">
        <Show when={turn.reply()}>
          {(reply) => <CopyButton label="Copy reply" text={() => ask({ type: "replyText", item: reply().id })} />}
        </Show>
        <Show when={turn.reply() && turn.view()?.message}>
          {(item) => (
            <Button
              look="quiet"
              aria-label="Retry this reply"
              onClick={() => setRewinding({ session, item: item(), turn: turn.id })}
            >
              Retry
            </Button>
          )}
        </Show>
        <Show when={turn.view()}>{(view) => <TurnCorrections turn={view()} />}</Show>
      </div>
    </div>
  );
}
