import { Show } from "solid-js";
import { Alert } from "../../kit/Alert";
import { EmptyState } from "../../kit/EmptyState";
import { useOpenSession } from "../../state/open-session";
import { Pane } from "../../widgets/pane/Pane";
import { BranchSection } from "./BranchSection";
import { describe } from "./branch";
import { CommitForm } from "./CommitForm";
import { LostBase } from "./LostBase";
import "./git.css";

/** From uncommitted files to the merge. It is a pane, so that the agent's requests stay in sight. */
export function CommitPane(props: { onClose: () => void }) {
  const { branch, branchProblem } = useOpenSession();
  return (
    <Pane
      name="Commit and merge"
      title={branch()?.branch ?? "Commit and merge"}
      closeLabel="Close commit and merge"
      onClose={props.onClose}
    >
      <div class="git-pane stack">
        <Alert message={branchProblem()} />
        <Show
          when={branch()}
          fallback={
            branchProblem() ? undefined : (
              <EmptyState title="No repository" text="This session's folder is not in a git repository." />
            )
          }
        >
          {(status) => (
            <>
              <p class="hint" role="status">
                {[
                  status().branch ? undefined : "HEAD is detached, so a commit will be on no branch",
                  describe(status()),
                ]
                  .filter(Boolean)
                  .join(" · ")}
              </p>
              <CommitForm />
              <Show when={status().lostBase}>{(name) => <LostBase name={name()} />}</Show>
              <Show when={!status().unfinished && !status().lostBase}>
                <BranchSection status={status()} />
              </Show>
            </>
          )}
        </Show>
      </div>
    </Pane>
  );
}
