import Square from "lucide-solid/icons/square";
import { createEffect, createMemo, on, onCleanup, Show } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import { openSessionId, setWorkspace } from "../app/navigation";
import { report, tell } from "../app/trouble";
import { ask, subscribe } from "../bridge/engine";
import type { Session, SessionDetails } from "../bridge/model";
import { isOpen } from "../cards/wording";
import { Composer } from "../composer/Composer";
import { Queue } from "../composer/Queue";
import { EditorPane } from "../editor/EditorPane";
import { createEditor } from "../editor/editor";
import { Button } from "../kit/Button";
import { isComposing } from "../kit/keys";
import { onDocument } from "../kit/listen";
import { Rail } from "../rail/Rail";
import { createItems } from "../transcript/items";
import { Transcript } from "../transcript/Transcript";
import { createViewport } from "../transcript/viewport";
import { OpenSessionContext } from "./context";
import "./session.css";

/** One session: its chat, with the editor and the rail beside it. It is made anew for each session. */
export function SessionView(props: { session: Session }) {
  const session = props.session;
  const items = createItems();
  const viewport = createViewport(session.id, items);
  const editor = createEditor(session);
  const [details, setDetails] = createStore<SessionDetails>({
    task: null,
    rail: [],
    agenda: [],
    queue: [],
    queuePaused: false,
    readOnly: null,
    told: null,
  });

  const unsubscribe = subscribe((batch) => {
    const events = batch.filter((event) => "session" in event && event.session === session.id);
    for (const event of events) if (event.type === "details") setDetails(reconcile(event.details));
    items.apply(events);
    viewport.update();
  });
  void tell({ type: "view", session: session.id, around: null });
  onCleanup(() => {
    unsubscribe();
    if (!openSessionId()) void tell({ type: "view", session: null, around: null });
  });

  const busy = createMemo(() => session.activity !== "idle");
  const stop = () => tell({ type: "stop", session: session.id });

  // A turn may have changed the branch.
  createEffect(
    on(busy, async () => {
      const found = await ask({ type: "openWorkspace", dir: session.dir }).catch(report);
      if (openSessionId() !== session.id) return;
      setWorkspace(found ?? { dir: session.dir, project: session.project, branch: null });
    }),
  );

  onDocument("keydown", (event) => {
    if (event.key !== "Escape" || event.defaultPrevented || isComposing(event)) return;
    if (event.target instanceof Element && event.target.closest("dialog, .editor")) return;
    // Only the button forces a stop: a key is too easily pressed twice.
    if (busy() && session.activity !== "stopping" && !event.repeat) void stop();
  });

  function send(text: string) {
    viewport.jumpToEnd();
    return ask({ type: "send", session: session.id, text });
  }

  /** A card that has left the viewed range counts as it did when it was last seen. */
  const awaitsUser = createMemo<boolean>((before) => {
    const card = editor.buffer()?.card;
    const body = card && items.find(card)?.body();
    return body && body.kind === "card" ? isOpen(body) : before;
  }, true);

  // A closing editor takes the focus with it.
  let composer!: HTMLDivElement;
  createEffect(on(editor.buffer, (open) => open || composer.querySelector("textarea")?.focus(), { defer: true }));

  return (
    <OpenSessionContext.Provider value={{ session, details, openCard: editor.open }}>
      <div class="session">
        <main class="chat">
          <header class="bar">
            <h1 class="clipped">{session.title}</h1>
            <Show when={details.task}>
              {(task) => (
                <span class="chip clipped" title={task().description}>
                  Task: {task().title}
                </span>
              )}
            </Show>
            <span class="hint agent">{session.agent}</span>
          </header>
          <Transcript items={items} viewport={viewport} />
          <div ref={composer} class="column">
            <Queue session={session.id} messages={details.queue} paused={details.queuePaused} />
            <Composer draft={session.id} agent={session.agent} queues={busy()} onSend={send}>
              <Show when={busy()}>
                <Button title="Escape" onClick={(event) => event.detail <= 1 && stop()}>
                  <Square class="stop" />
                  {session.activity === "stopping" ? "Force stop" : "Stop"}
                </Button>
              </Show>
            </Composer>
          </div>
        </main>
        <Show when={editor.buffer()} keyed>
          {(buffer) => <EditorPane editor={editor} buffer={buffer} awaitsUser={awaitsUser()} />}
        </Show>
      </div>
      <Rail details={details} crowded={editor.buffer() !== undefined} onReveal={viewport.reveal} />
    </OpenSessionContext.Provider>
  );
}
