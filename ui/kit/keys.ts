const isMac = navigator.userAgent.includes("Mac");
const hasModifier = (event: KeyboardEvent) => (isMac ? event.metaKey : event.ctrlKey) && !event.altKey;

/** WebKit ends an input method's composition before its last keydown, which only key code 229 identifies. */
export const isComposing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229;

export const isShortcut = (event: KeyboardEvent, key: string) =>
  hasModifier(event) && !event.shiftKey && event.key.toLowerCase() === key;

/** The key that is pressed with Ctrl or Cmd. Shift may be held for a sign, as many layouts need it for + or /. */
export function shortcutOf(event: KeyboardEvent): string | undefined {
  const key = event.key.toLowerCase();
  if (!hasModifier(event) || (event.shiftKey && /\p{L}/u.test(key))) return undefined;
  return key === "=" ? "+" : key;
}

export const shortcutLabel = (key: string) => `${isMac ? "⌘" : "Ctrl"} ${key.charAt(0).toUpperCase()}${key.slice(1)}`;

export const hasTouchScreen = () => matchMedia("(pointer: coarse)").matches;
