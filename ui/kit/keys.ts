const isMac = navigator.userAgent.includes("Mac");

/** WebKit ends a composition before it reports the key that ended it, and marks that key by its code alone. */
export const isComposing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229;

export function isShortcut(event: KeyboardEvent, key: string): boolean {
  const held = isMac ? event.metaKey : event.ctrlKey;
  return held && !event.shiftKey && !event.altKey && event.key.toLowerCase() === key;
}

/** The key that is pressed with Ctrl or Cmd. Shift may be held for a sign, as many layouts need it for + or /. */
export function shortcutOf(event: KeyboardEvent): string | undefined {
  const key = event.key.toLowerCase();
  const held = isMac ? event.metaKey : event.ctrlKey;
  if (!held || event.altKey || (event.shiftKey && /\p{L}/u.test(key))) return undefined;
  return key === "=" ? "+" : key;
}

export const shortcutLabel = (key: string) => `${isMac ? "⌘" : "Ctrl"} ${key.charAt(0).toUpperCase()}${key.slice(1)}`;
