/** What the measurements do in Frond's window. */

import { setTimeout as sleep } from "node:timers/promises";
import { PIECE } from "../replies";
import type { Window } from "./open";

/** Milliseconds between pieces, for 4,000 characters a second. */
export const PAUSE = PIECE / 4;
export const TWO_FRAMES = 33.3;

export const paced = (text: string) => ({ say: text, chunk: PIECE, delayMs: PAUSE });

export const duration = (text: string): number => (text.length / PIECE) * PAUSE;

export async function startSession(window: Window, text: string) {
  await window.run(() => document.dispatchEvent(new KeyboardEvent("keydown", { key: "n", ctrlKey: true })));
  await window.until(() => document.querySelector(".new-session textarea") === document.activeElement);
  await window.run((text) => {
    document.execCommand("insertText", false, text);
    document.activeElement?.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
  }, text);
  // Not the message itself, which a fast reply soon scrolls out of the page.
  await window.until(() => !document.querySelector(".new-session") && document.querySelector("[role=log]") !== null);
}

/** Asks rarely, because the asking is work for the page. */
export async function shown(window: Window, text: string) {
  const holds = (text: string) => document.querySelector("[role=log]")?.textContent.includes(text);
  for (let tries = 0; !(await window.run(holds, text)); tries++) {
    if (tries === 400) throw new Error(`The page never showed "${text}".`);
    await sleep(250);
  }
}
