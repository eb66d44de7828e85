import MessageSquareCode from "lucide-solid/icons/message-square-code";
import { Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Session, SessionId } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { pluralize } from "../../kit/format";
import { navigate } from "../../state/navigation";
import { createQuery } from "../../state/query";
import { createLineComments } from "../changes/comments";

/** In a reviewer's session, the way back to the one that it `reviews`. */
export function Findings(props: { session: Session; reviews: SessionId }) {
  const found = createQuery({
    topics: [],
    params: () => props.session.updatedAt,
    load: () => ask({ type: "findings", session: props.session.id }),
  });
  const count = () => found.value()?.length ?? 0;

  function takeBack() {
    createLineComments(props.reviews).addAll(found.value() ?? []);
    navigate({ page: "session", id: props.reviews, pane: "changes" });
  }

  return (
    <Show when={found.value()} fallback={<Alert message={found.failure()} />}>
      <p class="session-warning calm" role="status">
        <MessageSquareCode />
        {count() > 0
          ? `${pluralize(count(), "finding")} can go into your review. You can edit or drop each before it is sent.`
          : "The last reply names no line of a file."}
        <Button look={count() > 0 ? "primary" : undefined} onClick={takeBack}>
          {count() > 0 ? "Add as comments" : "Back to the changes"}
        </Button>
      </p>
    </Show>
  );
}
