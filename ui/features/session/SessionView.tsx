import { createEffect, createMemo, createSignal, Match, on, onCleanup, Show, Switch } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import { ask, hasCode, subscribe } from "../../bridge/engine";
import type { ItemId, Session, SessionDetails } from "../../bridge/model";
import { hasTouchScreen, isComposing } from "../../kit/keys";
import { lazyComponent } from "../../kit/lazy";
import { onDocument } from "../../kit/listen";
import { dispatch, showError } from "../../state/errors";
import { createItems } from "../../state/items";
import { openSessionId, route, setWorkspace, showAddress } from "../../state/navigation";
import { OpenSessionContext, type PaneTarget } from "../../state/open-session";
import { onReconnect } from "../../state/query";
import { paneNamed } from "../../state/routes";
import { createDocumentEditor } from "../../widgets/editor/editor";
import { SnapshotLine } from "../../widgets/SnapshotLine";
import { isOpen } from "../cards/wording";
import { createBranchStatus } from "../git/branch";
import { Rail } from "../rail/Rail";
import { Transcript } from "../transcript/Transcript";
import { createViewport } from "../transcript/viewport";
import { MissingFolder } from "./MissingFolder";
import { SessionComposer } from "./SessionComposer";
import { type PaneKind, SessionHeader } from "./SessionHeader";
import "./session.css";

const EditorPane = lazyComponent("EditorPane", () => import("../../widgets/editor/EditorPane"));
const SessionPane = lazyComponent("SessionPane", () => import("./SessionPane"));

const targetOf = (kind: PaneKind): PaneTarget => (kind === "changes" ? { kind, scope: "session" } : { kind });

/** One session: its chat, with the editor and the rail beside it. It is recreated for each session. */
export function SessionView(props: { session: Session }) {
  const session = props.session;
  const items = createItems();
  const busy = createMemo(() => session.activity !== "idle");
  const viewport = createViewport(session.id, items, busy);
  const editor = createDocumentEditor(session.project.id, session.id);
  /** The pane that temporarily replaces the editor. Closing it brings the editor back. */
  const [pane, setPane] = createSignal<PaneTarget>();
  const paneKind = createMemo(() => pane()?.kind);
  const showEditor = () => setPane(undefined);
  const closePane = () => setPane((shown) => (shown?.kind === "file" ? shown.back : undefined));
  const toggle = (kind: PaneKind) => setPane(pane()?.kind === kind ? undefined : targetOf(kind));
  const branch = createBranchStatus(session);
  const hasPane = createMemo(() => pane() !== undefined || editor.buffer() !== undefined);
  const [details, setDetails] = createStore<SessionDetails>({
    task: null,
    rail: [],
    agenda: [],
    queue: [],
    queuePaused: false,
    readOnly: null,
    told: null,
    offer: null,
    snapshot: null,
    reviews: null,
    isTry: false,
    report: { options: [], commands: [], usage: null },
  });

  const unsubscribe = subscribe((batch) => {
    const events = batch.filter((event) => "session" in event && event.session === session.id);
    for (const event of events) if (event.type === "details") setDetails(reconcile(event.details));
    items.apply(events);
    viewport.update();
  });
  createEffect(on(busy, viewport.update, { defer: true }));

  const wanted = createMemo(() => {
    const here = route();
    return here?.page === "session" && here.id === session.id ? here.reveal : undefined;
  });
  if (!wanted()) void dispatch({ type: "view", session: session.id, around: null });
  createEffect(on(wanted, (target) => (target ? viewport.reveal(target) : viewport.unmark())));

  createEffect(
    on(route, (here) => {
      if (here?.page !== "session" || here.id !== session.id) return;
      const asked = here.pane;
      if (here.exactly) return setPane(asked && targetOf(asked));
      // Its shortcut is also the keyboard's way out of the terminal.
      if (asked === "terminal") toggle(asked);
      else if (asked) setPane(targetOf(asked));
    }),
  );

  // On a phone a pane covers the chat, and Back should lead there.
  createEffect(
    on(paneKind, (kind, before) => {
      if (kind === before || location.pathname.endsWith(`/${kind}`)) return;
      showAddress({ page: "session", id: session.id, pane: paneNamed(kind) }, before !== undefined, true);
    }),
  );
  onReconnect(viewport.resume);

  onCleanup(() => {
    unsubscribe();
    if (!openSessionId()) void dispatch({ type: "view", session: null, around: null });
  });

  // Commands in the terminal may have committed.
  createEffect(on(paneKind, (kind, before) => (kind === "commit" || before === "terminal") && branch.refresh()));

  const stop = () => dispatch({ type: "stop", session: session.id });

  const [isFolderGone, setIsFolderGone] = createSignal(false);
  /** A message that failed for the missing folder offers Relink itself. */
  const hasFailed = () => {
    const last = items.last()?.body();
    return last?.kind === "notice" && last.remedy === "relink";
  };

  // A turn may have changed the branch.
  createEffect(
    on([busy, () => session.dir], async () => {
      const found = await ask({ type: "openWorkspace", dir: session.dir }).catch((failure) => {
        if (hasCode(failure, "folder_gone")) return "gone" as const;
        showError(failure);
      });
      setIsFolderGone(found === "gone");
      if (openSessionId() !== session.id) return;
      setWorkspace((found !== "gone" && found) || { dir: session.dir, project: session.project, branch: null });
    }),
  );

  onDocument("keydown", (event) => {
    if (event.key !== "Escape" || event.defaultPrevented || isComposing(event)) return;
    const within = (selector: string) => event.target instanceof Element && event.target.closest(selector);
    if (within("dialog, [role=dialog], [role=menu], .question, .xterm")) return;
    if (pane() && (within(".pane") || !busy())) return closePane();
    if (within(".pane")) return;
    // Only the button forces a stop: a key is too easily pressed twice.
    if (busy() && session.activity !== "stopping" && !event.repeat) void stop();
  });

  async function openCard(card: ItemId) {
    await editor.openCard(card);
    showEditor();
  }

  /** A card that has left the loaded range keeps its last known state. */
  const awaitsUser = createMemo<boolean>((before) => {
    const card = editor.buffer()?.card;
    const body = card && items.find(card)?.body();
    return body && body.kind === "card" ? isOpen(body) : before;
  }, true);

  // The focus is lost when a pane closes, so move it to the composer.
  let composer!: HTMLDivElement;
  createEffect(
    on(hasPane, (open) => open || hasTouchScreen() || composer.querySelector("textarea")?.focus(), { defer: true }),
  );

  return (
    <OpenSessionContext.Provider
      value={{
        session,
        details,
        openCard,
        items,
        openPane: setPane,
        branch: () => branch.value() ?? undefined,
        branchProblem: branch.failure,
      }}
    >
      <div class="session">
        <main class="chat">
          <SessionHeader pane={pane()?.kind} onToggle={toggle} />
          <Transcript items={items} viewport={viewport} />
          <div ref={composer} class="column">
            <SnapshotLine progress={details.snapshot} />
            <Show when={isFolderGone() && !busy() && !hasFailed()}>
              <MissingFolder session={session} />
            </Show>
            <SessionComposer onSend={viewport.jumpToEnd} />
          </div>
        </main>
        <Switch>
          <Match when={pane()} keyed>
            {(target) => <SessionPane target={target} onClose={closePane} />}
          </Match>
          <Match when={editor.buffer()} keyed>
            {(buffer) => (
              <EditorPane editor={editor} buffer={buffer} awaitsUser={awaitsUser()} readOnly={details.readOnly} />
            )}
          </Match>
        </Switch>
      </div>
      <Rail details={details} crowded={hasPane()} onReveal={viewport.reveal} />
    </OpenSessionContext.Provider>
  );
}
