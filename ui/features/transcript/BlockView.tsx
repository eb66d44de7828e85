import { createEffect, createMemo, onCleanup, Show } from "solid-js";
import { CONFIRMATION_MS, copy } from "../../kit/clipboard";
import { Markdown, parseHtml } from "../../kit/Markdown";
import { dispatch, showError } from "../../state/errors";
import type { Slot } from "../../state/items";
import { useOpenSession } from "../../state/open-session";
import { addControls, locationOf, wholeCode } from "./blocks";
import { Diagram } from "./Diagram";
import { createFileTest } from "./files";

/** Streaming code is highlighted once it has not changed for this long. */
const HIGHLIGHT_DELAY_MS = 200;

const MERMAID = /^<pre class="code( continues)?" data-language="mermaid"/;

export function BlockView(props: { slot: Slot }) {
  const { session, items, openPane } = useOpenSession();
  const slot = props.slot;
  const isFile = createFileTest(session);

  createEffect((delay: number) => {
    if (slot.block().needsHighlight) {
      const timer = setTimeout(() => dispatch({ type: "highlight", item: slot.item, block: slot.index }), delay);
      onCleanup(() => clearTimeout(timer));
    }
    return HIGHLIGHT_DELAY_MS;
  }, 0);

  const diagram = createMemo<string | undefined>((before) => {
    const code = MERMAID.test(slot.block().html) && parseHtml(slot.block().html).firstElementChild;
    if (!code) return undefined;
    const streams = session.activity !== "idle" && items.last()?.id === slot.item;
    return streams && (!slot.next() || code.matches(".continues")) ? before : wholeCode(code, slot);
  });

  function activate({ target }: Event) {
    if (!(target instanceof HTMLElement)) return;
    const location = locationOf(target.closest<HTMLElement>(".path")?.title ?? "");
    if (location) openPane({ kind: "file", ...location });
    if (!target.matches(".copy-code") || !target.parentElement) return;
    copy(wholeCode(target.parentElement, slot)).then(() => {
      target.toggleAttribute("data-copied", true);
      setTimeout(() => target.removeAttribute("data-copied"), CONFIRMATION_MS);
    }, showError);
  }

  const text = () => (
    <Markdown html={slot.block().html} addControls={(block) => addControls(block, isFile)} onActivate={activate} />
  );
  return (
    <Show when={diagram()} fallback={text()}>
      {(source) => (
        <Diagram source={source()} long={slot.block().html.startsWith('<pre class="code continues"')}>
          {text()}
        </Diagram>
      )}
    </Show>
  );
}
