import { SECOND } from "./time";

/** How long a button says "Copied". */
export const CONFIRMATION_MS = 2 * SECOND;

/** WebKit allows a write only during the click, so text that is still on its way is handed over as a promise. */
export async function copy(text: string | Promise<string>) {
  if (typeof text === "string") return navigator.clipboard.writeText(text);
  const blob = text.then((arrived) => new Blob([arrived], { type: "text/plain" }));
  await Promise.all([blob, navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })])]);
}
