import { createMemo, Show } from "solid-js";
import type { ItemId, ToolCall } from "../../bridge/model";
import { bodyOf } from "../../state/items";
import { useOpenSession } from "../../state/open-session";
import { answerOf, awaitsPermission, planOf } from "../../state/permission";
import { Pane } from "../../widgets/pane/Pane";
import { PaneDocument } from "../../widgets/pane/PaneDocument";
import { RenderedMarkdown } from "../../widgets/RenderedMarkdown";
import { PermissionOptions } from "../transcript/PermissionRequest";

/** The plan that an agent proposes in its own plan mode. It is not a file, so it is read-only. */
export function AgentPlanPane(props: { id: ItemId; onClose: () => void }) {
  const { session, items } = useOpenSession();
  /** A call that has left the viewed range stays as it was last seen. */
  const call = createMemo<ToolCall | undefined>((before) => {
    const item = items.find(props.id);
    return (item && bodyOf(item, "tool")?.call) ?? before;
  });

  return (
    <Show when={call()}>
      {(call) => (
        <Pane name="Agent's plan" title={`${session.agent}'s plan`} closeLabel="Close plan" onClose={props.onClose}>
          <PaneDocument name="Rendered document">
            <RenderedMarkdown text={planOf(call()) ?? ""} />
          </PaneDocument>
          <footer>
            <Show
              when={awaitsPermission(call())}
              fallback={
                <p class="hint" role="status">
                  {answerOf(call())
                    ? `You answered: ${answerOf(call())?.name}`
                    : "The request ended without an answer."}
                </p>
              }
            >
              <PermissionOptions id={props.id} call={call()} />
            </Show>
          </footer>
        </Pane>
      )}
    </Show>
  );
}
