import { createSignal } from "solid-js";
import { ask } from "../bridge/engine";
import type { Attachment, Prompt, SessionId } from "../bridge/model";
import { SECOND } from "../kit/time";
import { deviceStore } from "./device";
import { showError } from "./errors";
import { preferences, setPreference } from "./preferences";

export type Message = { text: string; attachments: Attachment[] };

/** The messages that have left their drafts, until the engine has answered. */
const onTheirWay = deviceStore<[draft: string, message: Message]>("sending");

/** Those of them that take long enough for the user to wonder. */
const [slow, setSlow] = createSignal<{ key: string; name: string; text: string }[]>([]);

/** If the page was closed before the answer, the message may be lost. It goes back into its draft, unless it is seen to have arrived. */
export async function recoverMessages() {
  for (const [key, [name, message]] of onTheirWay.all()) {
    // A session that is gone has no prompts.
    const latest = name === "new" ? [] : await ask({ type: "ownPrompts", session: name, limit: 1 }).catch(() => []);
    if (latest[0]?.text.trim() !== message.text.trim()) {
      draftOf(name).put(message);
      showError(
        "The page was closed while a message was on its way. It is back in its draft, in case it did not arrive.",
      );
    }
    onTheirWay.set(key, undefined);
  }
}

/** The unsent message of a session, or of the new-session page. It survives a restart. */
export function draftOf(name: SessionId | "new") {
  const text = () => preferences[`draft:${name}`] ?? "";
  const setText = (value: string) => setPreference(`draft:${name}`, value || undefined);
  const attachments = () => preferences[`attachments:${name}`] ?? [];
  const setAttachments = (files: Attachment[]) =>
    setPreference(`attachments:${name}`, files.length > 0 ? files : undefined);

  const peek = (): Message => ({ text: text(), attachments: [...attachments()] });

  /** Empties the draft and returns its contents. */
  function take(): Message {
    const message = peek();
    setText("");
    setAttachments([]);
    return message;
  }

  /** Inserts a message before the current draft, so that neither is lost. */
  function put(message: Message) {
    if (message.text !== text()) setText([message.text, text()].filter(Boolean).join("\n\n"));
    const fresh = message.attachments.filter((file) => !attachments().some(({ id }) => id === file.id));
    setAttachments([...fresh.map((file) => ({ ...file })), ...attachments()]);
  }

  /** Puts the message back if `sending` fails. */
  async function guard(message: Message, sending: () => Promise<unknown>) {
    const key = `${Math.random()}`;
    onTheirWay.set(key, [name, message]);
    const timer = setTimeout(() => setSlow([...slow(), { key, name, text: message.text }]), SECOND);
    try {
      await sending();
    } catch (cause) {
      put(message);
      throw cause;
    } finally {
      clearTimeout(timer);
      setSlow(slow().filter((it) => it.key !== key));
      onTheirWay.set(key, undefined);
    }
  }

  const unconfirmed = () => slow().filter((it) => it.name === name);
  const isEmpty = () => !text().trim() && attachments().length === 0;

  return { text, setText, attachments, setAttachments, peek, take, put, guard, unconfirmed, isEmpty };
}

export const focusComposer = () => document.querySelector<HTMLElement>(".composer textarea")?.focus();

/** Puts an earlier prompt into a session's composer, ahead of any draft. */
export function editInComposer(session: SessionId, prompt: Prompt) {
  draftOf(session).put(prompt);
  focusComposer();
}

/** A queued prompt on one line. */
export const summaryOf = ({ label, text, attachments }: Prompt) =>
  label ?? [text, ...attachments.map(({ name }) => name)].filter(Boolean).join(" · ");
