import { FitAddon } from "@xterm/addon-fit";
import type { ITheme, Terminal } from "@xterm/xterm";
import { createSignal, onCleanup, onMount } from "solid-js";
import { ask } from "../../bridge/engine";
import type { SessionId } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { copy } from "../../kit/clipboard";
import { isShortcut } from "../../kit/keys";
import { createFailure } from "../../kit/work";
import { draftOf, focusComposer } from "../../state/draft";
import { useOpenSession } from "../../state/open-session";
import { onReconnect } from "../../state/query";
import { Pane } from "../../widgets/pane/Pane";
import { openTerminal } from "../../widgets/xterm";
import "./terminal.css";

/** The sessions whose shells have printed something that was shown before. */
const shownBefore = new Set<SessionId>();

/** The user's shell in the session's folder. It goes on running when the pane closes. */
export function TerminalPane(props: { onClose: () => void }) {
  const { id: session } = useOpenSession().session;
  const { failure, fail, clear } = createFailure();
  onReconnect(clear);
  const [selection, setSelection] = createSignal("");
  let host!: HTMLDivElement;
  let isOpen = true;
  /** Old output may hold questions to the terminal, whose answers must not be typed again. */
  let isReplaying = shownBefore.has(session);
  onCleanup(() => {
    isOpen = false;
  });

  async function follow(terminal: Terminal) {
    for (let from = 0; isOpen; ) {
      const { data, end, exited } = await ask({ type: "shellOutput", session, from });
      if (!isOpen) return;
      await new Promise<void>((done) =>
        terminal.write(
          Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0)),
          done,
        ),
      );
      [from, isReplaying] = [end, false];
      shownBefore[exited ? "delete" : "add"](session);
      if (exited && isOpen) return props.onClose();
    }
  }

  onMount(() => {
    const type = (text: string) => opened.then(() => ask({ type: "shellInput", session, text })).catch(fail);
    const terminal = openTerminal(host, { scrollback: 10_000 }, async (text) => isReplaying || type(text));
    const fit = new FitAddon();
    terminal.loadAddon(fit);
    fit.fit();
    const size = () => ({ session, columns: terminal.cols, rows: terminal.rows });
    const opened = ask({ type: "openShell", ...size() });
    opened.then(() => follow(terminal)).catch((cause) => isOpen && fail(cause));

    const observer = new ResizeObserver(() => fit.fit());
    observer.observe(host);
    onCleanup(() => observer.disconnect());
    terminal.onResize(() => void opened.then(() => ask({ type: "resizeShell", ...size() })).catch(fail));
    terminal.onSelectionChange(() => setSelection(terminal.getSelection()));
    terminal.attachCustomKeyEventHandler((event) => {
      const copies = event.ctrlKey && event.shiftKey && event.key === "C";
      if (copies && event.type === "keydown") copy(selection()).catch(fail);
      return !copies && !isShortcut(event, "`");
    });
    followTheme(terminal, host);
    // The pane takes the focus when it opens, which is after this.
    queueMicrotask(() => terminal.focus());
  });

  function quoteSelection() {
    const [draft, text] = [draftOf(session), selection().trimEnd()];
    const fence = "`".repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
    draft.setText([draft.text(), `${fence}\n${text}\n${fence}\n`].filter(Boolean).join("\n\n"));
    focusComposer();
  }

  const tools = (
    <Button
      look="quiet"
      title="Quotes the selected text in your next message"
      aria-disabled={!selection().trim()}
      onClick={() => selection().trim() && quoteSelection()}
    >
      Add selection to message
    </Button>
  );

  return (
    <Pane name="Terminal" title="Terminal" tools={tools} closeLabel="Close terminal" onClose={props.onClose}>
      <div class="shell">
        <Alert message={failure()} />
        <div ref={host} />
      </div>
    </Pane>
  );
}

const COLOURS = {
  black: "dim",
  red: "danger",
  green: "accent",
  yellow: "attention",
  blue: "code-function",
  magenta: "code-keyword",
  cyan: "code-type",
  white: "text",
};

/** xterm needs plain colours, and the theme's are pairs of which the browser picks one. */
function followTheme(terminal: Terminal, host: HTMLElement) {
  function resolve(name: string) {
    host.style.color = `var(--${name})`;
    return getComputedStyle(host).color;
  }
  function apply() {
    const ansi = Object.entries(COLOURS).flatMap(([name, own]) =>
      [name, `bright${name.charAt(0).toUpperCase()}${name.slice(1)}`].map((key) => [key, resolve(own)]),
    );
    const base: ITheme = {
      background: resolve("background"),
      foreground: resolve("text"),
      cursor: resolve("text"),
      selectionBackground: "#80808050",
    };
    terminal.options.theme = { ...base, ...Object.fromEntries(ansi) };
  }
  const system = matchMedia("(prefers-color-scheme: dark)");
  system.addEventListener("change", apply);
  onCleanup(() => system.removeEventListener("change", apply));
  const chosen = new MutationObserver(apply);
  chosen.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  onCleanup(() => chosen.disconnect());
  apply();
}
