import { createSignal } from "solid-js";
import { ask } from "../bridge/engine";
import type { DocumentKey, ItemId, ProjectId, Session, SessionId } from "../bridge/model";
import { type Buffer, createBuffer } from "./buffer";

export type Editor = ReturnType<typeof createEditor>;

/** Each session's open document, which is there again when the user comes back to the session. */
const buffers = new Map<SessionId, Buffer | undefined>();

/** Which document is open beside a session's chat. */
export const createEditor = (session: Session) => createDocumentEditor(session.project.id, session.id);

/** Which document is open beside a page's list, or beside the chat of `session`. */
export function createDocumentEditor(project: ProjectId, session?: SessionId) {
  const [buffer, setBuffer] = createSignal(session ? buffers.get(session) : undefined);
  /** Set while the user is asked what should become of unsaved edits. */
  const [leaving, setLeaving] = createSignal<{ to: Buffer | undefined }>();

  function show(next: Buffer | undefined) {
    if (session) buffers.set(session, next);
    setLeaving(undefined);
    setBuffer(next);
  }

  function leaveFor(next: Buffer | undefined) {
    if (buffer()?.dirty()) setLeaving({ to: next });
    else show(next);
  }

  return {
    buffer,
    leaving,
    async open(card: ItemId) {
      if (buffer()?.card === card && buffer()?.dirty()) return;
      leaveFor(createBuffer(project, card, await ask({ type: "openCard", card })));
    },
    async openDocument(key: DocumentKey) {
      leaveFor(createBuffer(project, undefined, await ask({ type: "readDocument", project, key })));
    },
    close: () => leaveFor(undefined),
    leave: () => show(leaving()?.to),
    stay: () => setLeaving(undefined),
  };
}
