import { createSignal, For, type JSX, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import { ask } from "../../bridge/engine";
import type { Session } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { Checkbox } from "../../kit/Checkbox";
import { Dialog } from "../../kit/Dialog";
import { messageOf } from "../../kit/failure";
import { isComposing } from "../../kit/keys";
import { isFirstClick } from "../../kit/mouse";
import { TextField } from "../../kit/TextField";
import { createWork } from "../../kit/work";
import { sessionDialog, setSessionDialog } from "../../state/dialogs";
import { setPreference } from "../../state/preferences";
import { sessions } from "../../state/sessions";
import { ReviewDialog } from "../forks/ReviewDialog";
import { HandoverDialog, handoverForm } from "../handover/HandoverDialog";
import "./session-dialogs.css";

type Props = { session: Session };

const DIALOGS = {
  handover: HandOver,
  review: ReviewDialog,
  rename: Rename,
  archive: ArchiveBusy,
  worktree: RemoveWorktree,
  delete: Delete,
};
const IGNORED_FILES = "Files that git ignores, such as .env and build output, go with it.";

const close = () => setSessionDialog(undefined);

/** The session menu's dialogs. They are not part of a row, because the list may unmount that at any time. */
export function SessionDialogs() {
  return (
    <Show when={sessionDialog()} keyed>
      {({ session, kind }) => (
        <Show when={sessions[session.id]}>
          <Dynamic component={DIALOGS[kind]} session={session} />
        </Show>
      )}
    </Show>
  );
}

function Question(props: {
  title: string;
  text: string;
  verb: string;
  look?: "primary";
  /** Returns `false` to keep the dialog open. */
  onConfirm: () => Promise<boolean | undefined>;
  children?: (confirm: () => void) => JSX.Element;
}) {
  const work = createWork();
  const confirm = () => work.run(async () => (await props.onConfirm()) === false || close());
  const detail = (
    <div class="session-question">
      {props.children?.(confirm)}
      <Alert message={work.failure()} />
    </div>
  );
  return (
    <Dialog title={props.title} text={props.text} detail={detail} onDismiss={close}>
      <Button onClick={close}>Cancel</Button>
      <Button
        look={props.look ?? "danger"}
        aria-disabled={work.busy()}
        onClick={(event) => isFirstClick(event) && confirm()}
      >
        {props.verb}
      </Button>
    </Dialog>
  );
}

function HandOver(props: Props) {
  return <HandoverDialog session={props.session} onClose={close} />;
}

function Rename(props: Props) {
  const [title, setTitle] = createSignal(props.session.title);
  return (
    <Question
      title="Rename the session"
      text="The title is shown in the list and found by search."
      verb="Rename"
      look="primary"
      onConfirm={() => ask({ type: "renameSession", session: props.session.id, title: title() })}
    >
      {(confirm) => (
        <TextField
          aria-label="Title"
          value={title()}
          onValue={setTitle}
          onFocus={({ currentTarget: field }) => queueMicrotask(() => field.select())}
          onKeyDown={(event) => event.key === "Enter" && !isComposing(event) && confirm()}
        />
      )}
    </Question>
  );
}

function ArchiveBusy(props: Props) {
  return (
    <Question
      title="Stop the agent and archive?"
      text={`${props.session.agent} is in the middle of a turn in “${props.session.title}”.`}
      verb="Stop and archive"
      onConfirm={() => ask({ type: "archiveSession", session: props.session.id, archived: true })}
    />
  );
}

/** Removes a worktree. Removal is forced only after the user has seen all the work that it would lose. */
function createRemoval(session: Session) {
  const [losses, setLosses] = createSignal<string[]>();
  const [problem, setProblem] = createSignal<string>();
  const loadLosses = async () => setLosses(await ask({ type: "worktreeLosses", session: session.id }));
  if (session.worktree) loadLosses().catch((failure) => setProblem(messageOf(failure)));

  async function remove() {
    const shown = losses() ?? [];
    setProblem(undefined);
    const found = await loadLosses();
    if (found.some((line) => !shown.includes(line))) {
      // Focus Cancel, so that a repeated Enter cannot delete work that the user has not seen.
      document.querySelector<HTMLElement>("dialog[open] .actions button")?.focus();
      return false;
    }
    await ask({ type: "removeWorktree", session: session.id, force: found.length > 0 });
    return true;
  }

  const hasWork = () => Boolean(losses()?.length);
  const Losses = () => (
    <>
      <Show when={hasWork()}>
        <div class="worktree-losses" role="alert">
          <strong>The worktree has</strong>
          <ul>
            <For each={losses()}>{(line) => <li>{line}</li>}</For>
          </ul>
        </div>
      </Show>
      <Alert message={problem()} />
    </>
  );
  return { hasWork, Losses, remove };
}

function RemoveWorktree(props: Props) {
  const { hasWork, Losses, remove } = createRemoval(props.session);
  return (
    <Question
      title="Remove the worktree?"
      text={`The folder ${props.session.worktree} is deleted. ${IGNORED_FILES} The transcript stays, and so does the branch unless it is merged.`}
      verb={hasWork() ? "Remove anyway" : "Remove"}
      onConfirm={remove}
    >
      {() => <Losses />}
    </Question>
  );
}

function Delete(props: Props) {
  const { id } = props.session;
  const { hasWork, Losses, remove } = createRemoval(props.session);
  const sharingSession = () =>
    Object.values(sessions).find((it) => it.id !== id && it.worktree === props.session.worktree);
  const [chosen, setChosen] = createSignal(!sharingSession());
  const withWorktree = () => chosen() && props.session.worktree !== null;

  async function deleteSession() {
    if (withWorktree() && !(await remove())) return false;
    await ask({ type: "deleteSession", session: id });
    setPreference(`draft:${id}`, undefined);
    setPreference(`attachments:${id}`, undefined);
    handoverForm(props.session).close();
    return true;
  }

  return (
    <Question
      title="Delete the session?"
      text={`“${props.session.title}” is deleted for good: its transcript, attachments and undo history, and its scores, correction notes and artifacts in your profile. Tasks, plans, knowledge and rules stay.`}
      verb={withWorktree() && hasWork() ? "Delete anyway" : "Delete"}
      onConfirm={deleteSession}
    >
      {() => (
        <Show when={props.session.worktree}>
          <Checkbox checked={chosen()} onValue={setChosen}>
            Remove its worktree too{sharingSession() && `, although “${sharingSession()?.title}” works in it`}.{" "}
            {IGNORED_FILES}
          </Checkbox>
          <Show when={withWorktree()}>
            <Losses />
          </Show>
        </Show>
      )}
    </Question>
  );
}
