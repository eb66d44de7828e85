import CircleExclamationPoint from "lucide-solid/icons/circle-exclamation-point";
import GitCommitHorizontal from "lucide-solid/icons/git-commit-horizontal";
import Info from "lucide-solid/icons/info";
import TriangleExclamationPoint from "lucide-solid/icons/triangle-exclamation-point";
import { createSignal, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import { ask } from "../../bridge/engine";
import type { ItemId, Notice, Remedy } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { makeKeyboardScrollable } from "../../kit/focus";
import { createWork } from "../../kit/work";
import { openSessionDialog, pickFolder } from "../../state/dialogs";
import { bodyOf } from "../../state/items";
import { navigate } from "../../state/navigation";
import { type OpenSession, useOpenSession } from "../../state/open-session";
import { sessions } from "../../state/sessions";
import { InstallButton } from "../../widgets/agent-setup/InstallButton";
import { SignInDialog } from "../../widgets/agent-setup/SignInDialog";
import { Tour } from "../../widgets/Tour";

const ICONS = { info: Info, warning: TriangleExclamationPoint, error: CircleExclamationPoint };

/** The remedy that the session's last notice offers, if the session is idle. */
export function offeredRemedy({ session, items }: OpenSession): Remedy | undefined {
  const last = session.activity === "idle" ? items.last() : undefined;
  return (last && bodyOf(last, "notice")?.remedy) ?? undefined;
}

export function NoticeView(props: { id: ItemId; notice: Notice }) {
  const open = useOpenSession();
  return (
    <div class="notice" role="note" data-level={props.notice.level}>
      <Dynamic component={props.notice.commit ? GitCommitHorizontal : ICONS[props.notice.level]} />
      <p>{props.notice.text}</p>
      <Show when={props.notice.detail}>
        <pre class="output" ref={makeKeyboardScrollable}>
          {props.notice.detail}
        </pre>
      </Show>
      <Show when={props.notice.continuedIn ? sessions[props.notice.continuedIn] : undefined}>
        {(next) => (
          <div class="actions">
            <Button look="quiet" title={next().title} onClick={() => navigate({ page: "session", id: next().id })}>
              Open it
            </Button>
          </div>
        )}
      </Show>
      <Show when={open.items.last()?.id === props.id && offeredRemedy(open)}>
        {(remedy) => <Remedies remedy={remedy()} stopped={props.notice.level === "info"} />}
      </Show>
    </div>
  );
}

/** Retry is offered for most failures, because the user may have fixed the cause outside Frond. */
function Remedies(props: { remedy: Remedy; stopped: boolean }) {
  const { session } = useOpenSession();
  const work = createWork();
  const [signingIn, setSigningIn] = createSignal(false);
  const askAgain = () => ask({ type: "retry", session: session.id });
  const retry = () => work.run(askAgain);

  async function relink() {
    const dir = await pickFolder();
    if (!dir) return;
    await ask({ type: "relink", session: session.id, dir });
    await askAgain();
  }

  const { root } = session.project;
  const answerTrust = (trusted: boolean) => work.run(() => ask({ type: "setTrust", root, trusted }).then(askAgain));
  const useRecap = () => work.run(() => ask({ type: "forgetAgentSession", session: session.id }).then(askAgain));

  function finishSignIn() {
    setSigningIn(false);
    void retry();
  }

  return (
    <>
      <div class="actions">
        <Show when={!props.stopped && props.remedy !== "relink" && props.remedy !== "trust"}>
          <Button onClick={() => openSessionDialog(session, "handover")}>Continue with another agent</Button>
        </Show>
        <Show when={props.remedy === "recap"}>
          <Button title="The agent starts afresh, and is told the latest messages" onClick={useRecap}>
            Go on from a recap
          </Button>
        </Show>
        <Show
          when={props.remedy === "trust"}
          fallback={
            <Button look={props.stopped ? "quiet" : undefined} aria-disabled={work.busy()} onClick={retry}>
              {props.stopped ? "Go on" : "Retry"}
            </Button>
          }
        >
          <Button onClick={() => answerTrust(false)}>Go on without trust</Button>
          <Button look="primary" onClick={() => answerTrust(true)}>
            Trust this project
          </Button>
        </Show>
        <Show when={props.remedy === "sign_in"}>
          <Button look="primary" onClick={() => setSigningIn(true)}>
            Sign in
          </Button>
        </Show>
        <Show when={props.remedy === "install"}>
          <InstallButton look="primary" agent={session.agent} onDone={retry} />
        </Show>
        <Show when={props.remedy === "relink"}>
          <Button look="primary" title="Pick the folder's new place" onClick={() => work.run(relink)}>
            Relink
          </Button>
        </Show>
      </div>
      <Alert message={work.failure()} />
      <Show when={props.remedy === "install" || props.remedy === "sign_in"}>
        <Tour />
      </Show>
      <Show when={signingIn()}>
        <SignInDialog agent={session.agent} onDone={finishSignIn} onClose={() => setSigningIn(false)} />
      </Show>
    </>
  );
}
