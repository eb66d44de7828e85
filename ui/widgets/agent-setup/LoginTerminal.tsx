import { Terminal } from "@xterm/xterm";
import { onCleanup, onMount } from "solid-js";
import { ask } from "../../bridge/engine";
import { poll } from "./poll";
import "@xterm/xterm/css/xterm.css";

/** The screen and keyboard of an agent's login. Its size is that of the engine's pseudo-terminal. */
export default function LoginTerminal(props: { agent: string }) {
  const agent = props.agent;
  let host!: HTMLDivElement;

  onMount(() => {
    const fontFamily = getComputedStyle(host).fontFamily;
    const terminal = new Terminal({ cols: 80, rows: 20, fontSize: 12, fontFamily, screenReaderMode: true });
    onCleanup(() => terminal.dispose());
    // The terminal must not consume Tab, or the keyboard could never reach the dialog's buttons.
    terminal.attachCustomKeyEventHandler((event) => event.key !== "Tab");
    terminal.open(host);
    adoptStyles(host);
    terminal.focus();

    let typed: Promise<unknown> = Promise.resolve();
    terminal.onData((text) => {
      const send = () => ask({ type: "terminalInput", agent, text });
      typed = typed.then(send, send);
    });
    poll(50, async () => {
      const output = await ask({ type: "terminalOutput", agent });
      if (output.length > 0) terminal.write(Uint8Array.from(output));
    });
  });

  return (
    <section aria-label="Login terminal" class="login-terminal">
      <div ref={host} />
    </section>
  );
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
