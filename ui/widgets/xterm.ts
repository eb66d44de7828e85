import { type ITerminalInitOnlyOptions, type ITerminalOptions, Terminal } from "@xterm/xterm";
import { onCleanup } from "solid-js";
import "@xterm/xterm/css/xterm.css";

/** Opens a terminal in `host`, for as long as the caller lives. What is typed goes to `send`, in order. */
export function openTerminal(
  host: HTMLElement,
  options: ITerminalOptions & ITerminalInitOnlyOptions,
  send: (text: string) => Promise<unknown>,
): Terminal {
  const terminal = new Terminal({
    fontSize: 12,
    fontFamily: getComputedStyle(host).fontFamily,
    screenReaderMode: true,
    ...options,
  });
  onCleanup(() => terminal.dispose());
  terminal.open(host);
  adoptStyles(host);
  terminal.focus();
  let typed: Promise<unknown> = Promise.resolve();
  terminal.onData((text) => {
    const next = () => send(text);
    typed = typed.then(next, next);
  });
  return terminal;
}

/** The content security policy blocks xterm's style elements, but allows a constructed sheet with their text. */
function adoptStyles(host: HTMLElement) {
  const sheet = new CSSStyleSheet();
  let adopted = "";
  function copy() {
    const text = Array.from(host.querySelectorAll("style"), (style) => style.textContent).join("\n");
    if (text !== adopted) sheet.replaceSync(text);
    adopted = text;
  }
  copy();
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  const observer = new MutationObserver(copy);
  observer.observe(host, { childList: true, subtree: true });
  onCleanup(() => {
    observer.disconnect();
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
  });
}
