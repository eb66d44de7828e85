import { createSignal } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Document, DocumentKey, ItemId, ProjectId, SessionId } from "../../bridge/model";
import { type Buffer, createBuffer } from "./buffer";

export type Editor = ReturnType<typeof createDocumentEditor>;

/** Each session's open document, which is there again when the user comes back to the session. */
const buffers = new Map<SessionId, Buffer | undefined>();

const sameKey = (a: DocumentKey, b: DocumentKey) => a.kind === b.kind && a.name === b.name;

/** Which document is open beside a page's list, or beside the chat of `session`. */
export function createDocumentEditor(project: ProjectId, session?: SessionId) {
  const [buffer, setBuffer] = createSignal(session ? buffers.get(session) : undefined);
  /** Set while the dialog about unsaved edits is open. */
  const [leaving, setLeaving] = createSignal<{ to: Buffer | undefined }>();

  function show(next: Buffer | undefined) {
    if (session) buffers.set(session, next);
    setLeaving(undefined);
    setBuffer(next);
  }

  function leaveFor(next: Buffer | undefined) {
    const current = buffer();
    // Unsaved edits are stored by file, so reopening the same file needs no confirmation.
    if (current?.dirty() && !(next && sameKey(current.key, next.key))) setLeaving({ to: next });
    else show(next);
  }

  /** If two documents are opened in quick succession, the later one is shown. */
  let latest: Promise<Document> | undefined;
  async function open(reading: Promise<Document>, card?: ItemId) {
    latest = reading;
    const document = await reading;
    if (latest !== reading) return;
    const current = buffer();
    if (current && current.card === card && sameKey(current.key, document.key)) current.refresh();
    else leaveFor(createBuffer(project, card, document));
  }

  return {
    buffer,
    leaving,
    openCard: (card: ItemId) => open(ask({ type: "openCard", card }), card),
    openDocument: (key: DocumentKey) => open(ask({ type: "readDocument", project, key })),
    close: () => leaveFor(undefined),
    leave: () => show(leaving()?.to),
    stay: () => setLeaving(undefined),
  };
}
