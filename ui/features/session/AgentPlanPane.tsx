import { createMemo, Show } from "solid-js";
import type { ItemId, ToolCall } from "../../bridge/model";
import { bodyOf, type Items } from "../../state/items";
import { useOpenSession } from "../../state/open-session";
import { answerOf, isAsking, planOf } from "../../state/permission";
import { Pane } from "../../widgets/pane/Pane";
import { Page } from "../../widgets/pane/PaneDocument";
import { Rendered } from "../../widgets/RenderedMarkdown";
import { PermissionOptions } from "../transcript/PermissionRequest";

/** The plan that an agent offers in its own plan mode. It is no file of Frond's, so it can only be read. */
export function AgentPlanPane(props: { items: Items; id: ItemId; onClose: () => void }) {
  const { session } = useOpenSession();
  /** A call that has left the viewed range stays as it was last seen. */
  const call = createMemo<ToolCall | undefined>((before) => {
    const item = props.items.find(props.id);
    return (item && bodyOf(item, "tool")?.call) ?? before;
  });

  return (
    <Show when={call()}>
      {(call) => (
        <Pane name="Agent's plan" title={`${session.agent}'s plan`} closeLabel="Close plan" onClose={props.onClose}>
          <Page name="Rendered document">
            <Rendered text={planOf(call()) ?? ""} />
          </Page>
          <footer>
            <Show
              when={isAsking(call())}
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
