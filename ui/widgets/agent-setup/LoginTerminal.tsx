import { onMount } from "solid-js";
import { ask } from "../../bridge/engine";
import { openTerminal } from "../xterm";
import { poll } from "./poll";

/** The screen and keyboard of an agent's login. Its size is that of the engine's pseudo-terminal. */
export default function LoginTerminal(props: { agent: string }) {
  const agent = props.agent;
  let host!: HTMLDivElement;

  onMount(() => {
    const terminal = openTerminal(host, { cols: 80, rows: 20 }, (text) => ask({ type: "terminalInput", agent, text }));
    // The terminal must not consume Tab, or the keyboard could never reach the dialog's buttons.
    terminal.attachCustomKeyEventHandler((event) => event.key !== "Tab");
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
