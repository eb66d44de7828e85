import { createMemo, createSignal, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { ItemId, ToolCall } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { createWork } from "../../kit/work";
import { bodyOf } from "../../state/items";
import { useOpenSession } from "../../state/open-session";
import { answerOf, awaitsPermission, planOf } from "../../state/permission";
import { CommentList } from "../../widgets/editor/CommentList";
import { createComments } from "../../widgets/editor/comments";
import { Pane } from "../../widgets/pane/Pane";
import { PaneDocument } from "../../widgets/pane/PaneDocument";
import { RenderedMarkdown } from "../../widgets/RenderedMarkdown";
import { PermissionOptions } from "../transcript/PermissionRequest";

/** The plan that an agent proposes in its own plan mode. It is not a file, so it takes comments but no edits. */
export function AgentPlanPane(props: { id: ItemId; onClose: () => void }) {
  const { session, items } = useOpenSession();
  /** A call that has left the viewed range stays as it was last seen. */
  const call = createMemo<ToolCall | undefined>((before) => {
    const item = items.find(props.id);
    return (item && bodyOf(item, "tool")?.call) ?? before;
  });

  const comments = createComments(props.id);
  const [passage, setPassage] = createSignal("");
  const work = createWork();
  const focusPlan = () => document.querySelector<HTMLElement>(".pane-document")?.focus();

  async function requestChanges() {
    await ask({ type: "commentOnPlan", item: props.id, comments: comments.nonEmpty() });
    comments.save([]);
    props.onClose();
  }

  return (
    <Show when={call()}>
      {(call) => (
        <Pane name="Agent's plan" title={`${session.agent}'s plan`} closeLabel="Close plan" onClose={props.onClose}>
          <PaneDocument name="Rendered document" onSelect={setPassage} marked={comments.all()}>
            <RenderedMarkdown text={planOf(call()) ?? ""} />
          </PaneDocument>
          <Show when={awaitsPermission(call())}>
            <CommentList comments={comments} passage={passage()} open onDone={focusPlan} />
          </Show>
          <footer>
            <Alert message={work.failure()} />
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
              <PermissionOptions id={props.id} call={call()}>
                <Show when={comments.nonEmpty().length > 0}>
                  <Button aria-disabled={work.busy()} onClick={() => work.run(requestChanges)}>
                    Request changes
                  </Button>
                </Show>
              </PermissionOptions>
            </Show>
          </footer>
        </Pane>
      )}
    </Show>
  );
}
