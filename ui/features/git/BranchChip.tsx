import GitBranch from "lucide-solid/icons/git-branch";
import { Show } from "solid-js";
import type { BranchStatus } from "../../bridge/model";
import { describe } from "./branch";

/** The branch in a session's header, with how far it is ahead and behind, and whether it is dirty. */
export function BranchChip(props: { status: BranchStatus; worktree: string | null; onClick: () => void }) {
  const name = () => props.status.branch ?? "Detached HEAD";
  const label = () =>
    [props.worktree ? `Worktree on ${name()}` : name(), describe(props.status)].filter(Boolean).join(" · ");
  return (
    <button
      type="button"
      class="chip branch-chip"
      classList={{ plain: !props.worktree }}
      aria-label={label()}
      title={label()}
      onClick={() => props.onClick()}
    >
      <GitBranch />
      <span class="clipped">{name()}</span>
      <Show when={props.status.ahead}>{(count) => <Distance arrow="↑" count={count()} />}</Show>
      <Show when={!props.status.merged && props.status.behind}>
        {(count) => <Distance arrow="↓" count={count()} />}
      </Show>
      <Show when={props.status.dirty}>
        <span>•</span>
      </Show>
    </button>
  );
}

/** The chip's label says this in words. */
const Distance = (props: { arrow: string; count: number }) => (
  <span class="distance" data-text={props.arrow + props.count} />
);
