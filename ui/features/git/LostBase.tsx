import { For } from "solid-js";
import { ask } from "../../bridge/engine";
import { Alert } from "../../kit/Alert";
import { dispatch } from "../../state/errors";
import { useOpenSession } from "../../state/open-session";
import { createTreeQuery } from "./branch";

/** Asks for another base, when the branch's own has been renamed or deleted. */
export function LostBase(props: { name: string }) {
  const { session, branch } = useOpenSession();
  const choices = createTreeQuery(session, () => ask({ type: "worktreeChoices", dir: session.dir }));
  return (
    <>
      <Alert message={choices.failure() ?? `This branch was to be merged into ${props.name}, which is gone.`} />
      <select
        aria-label="Base branch"
        onChange={(event) => dispatch({ type: "setBase", session: session.id, base: event.currentTarget.value })}
      >
        <option selected disabled>
          Choose another base
        </option>
        <For each={choices.value()?.branches.filter((name) => name !== branch()?.branch)}>
          {(name) => <option>{name}</option>}
        </For>
      </select>
    </>
  );
}
