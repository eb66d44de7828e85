import { createSignal } from "solid-js";
import { ask } from "../bridge/engine";
import type { ItemId, Session, SessionId } from "../bridge/model";
import { type Buffer, createBuffer } from "./buffer";

export type Editor = ReturnType<typeof createEditor>;

/** Each session's open document, which is there again when the user comes back to the session. */
const buffers = new Map<SessionId, Buffer | undefined>();

/** Which document is open beside a session's chat. */
export function createEditor(session: Session) {
  const [buffer, setBuffer] = createSignal(buffers.get(session.id));
  /** Set while the user is asked what should become of unsaved edits. */
  const [leaving, setLeaving] = createSignal<{ to: Buffer | undefined }>();

  function show(next: Buffer | undefined) {
    buffers.set(session.id, next);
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
      leaveFor(createBuffer(session.project.id, card, await ask({ type: "openCard", card })));
    },
    close: () => leaveFor(undefined),
    leave: () => show(leaving()?.to),
    stay: () => setLeaving(undefined),
  };
}
