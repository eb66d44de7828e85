import { createSignal, type JSX, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import { prefer } from "../app/preferences";
import { sessions } from "../app/sessions";
import { ask } from "../bridge/engine";
import type { Session } from "../bridge/model";
import { HandoverDialog, handoverForm } from "../handover/HandoverDialog";
import { Alert } from "../kit/Alert";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { hasCode, messageOf } from "../kit/failure";
import { isComposing } from "../kit/keys";
import { TextField } from "../kit/TextField";
import { createWork } from "../kit/work";

type Props = { session: Session };

const DIALOGS = { handover: HandOver, rename: Rename, archive: ArchiveBusy, worktree: RemoveWorktree, delete: Delete };
const IGNORED_FILES = "Files that git ignores, such as .env and build output, go with it.";

const [asked, setAsked] = createSignal<Props & { topic: keyof typeof DIALOGS }>();
const close = () => setAsked(undefined);

export const askAbout = (session: Session, topic: keyof typeof DIALOGS) => setAsked({ session, topic });

/** The questions of the session menu. They are not part of a row, which the list may unmount at any time. */
export function SessionDialogs() {
  return (
    <Show when={asked()} keyed>
      {({ session, topic }) => (
        <Show when={sessions[session.id]}>
          <Dynamic component={DIALOGS[topic]} session={session} />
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
  /** Answers `false` if there is more to ask. */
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
        onClick={(event) => event.detail <= 1 && confirm()}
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

/** Removes a worktree, by force only once the user has been shown what that loses. */
function createRemoval(session: Session) {
  const [unmerged, setUnmerged] = createSignal<string>();
  async function remove() {
    try {
      await ask({ type: "removeWorktree", session: session.id, force: unmerged() !== undefined });
      return true;
    } catch (failure) {
      if (!hasCode(failure, "unmerged")) throw failure;
      setUnmerged(messageOf(failure));
      // A second Enter must not be the one that drops the work.
      document.querySelector<HTMLElement>("dialog[open] .actions button")?.focus();
      return false;
    }
  }
  return { unmerged, remove };
}

function RemoveWorktree(props: Props) {
  const { unmerged, remove } = createRemoval(props.session);
  return (
    <Question
      title="Remove the worktree?"
      text={`The folder ${props.session.worktree} is deleted. ${IGNORED_FILES} The transcript stays.`}
      verb={unmerged() ? "Remove anyway" : "Remove"}
      onConfirm={remove}
    >
      {() => <Alert message={unmerged()} />}
    </Question>
  );
}

function Delete(props: Props) {
  const { id } = props.session;
  const { unmerged, remove } = createRemoval(props.session);
  const sharer = () => Object.values(sessions).find((it) => it.id !== id && it.worktree === props.session.worktree);
  const [chosen, setChosen] = createSignal(!sharer());
  const withWorktree = () => chosen() && props.session.worktree !== null;

  async function deleteSession() {
    if (withWorktree() && !(await remove())) return false;
    await ask({ type: "deleteSession", session: id });
    prefer(`draft:${id}`, undefined);
    prefer(`attachments:${id}`, undefined);
    handoverForm(props.session).close();
    return true;
  }

  return (
    <Question
      title="Delete the session?"
      text={`The transcript of “${props.session.title}” is deleted for good. Tasks, plans and knowledge stay.`}
      verb={withWorktree() && unmerged() ? "Delete anyway" : "Delete"}
      onConfirm={deleteSession}
    >
      {() => (
        <Show when={props.session.worktree}>
          <label>
            <input type="checkbox" checked={chosen()} onChange={(event) => setChosen(event.currentTarget.checked)} />
            Remove its worktree too{sharer() && `, although “${sharer()?.title}” works in it`}. {IGNORED_FILES}
          </label>
          <Alert message={withWorktree() ? unmerged() : undefined} />
        </Show>
      )}
    </Question>
  );
}
