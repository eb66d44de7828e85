import { Channel, invoke } from "@tauri-apps/api/core";
import type { Open } from "./connection";
import { createSequence } from "./transport";

const inOrder = createSequence();

/** Through the shell, to `frond serve` on this machine or over SSH. */
export const openPipe: Open = async (onMessage, onClose) => {
  let isOpen = true;
  const messages = new Channel<string | null>((text) => (text === null ? onClose() : onMessage(text)));
  await invoke("open_connection", { messages });
  let unsent = 0;
  return {
    send(text) {
      unsent++;
      inOrder(async () => isOpen && invoke("send_message", { text })).then(() => unsent--, onClose);
    },
    isSending: () => unsent > 1,
    // The shell ends the old connection when it opens the next.
    close() {
      isOpen = false;
    },
  };
};
