import ChevronDown from "lucide-solid/icons/chevron-down";
import ChevronUp from "lucide-solid/icons/chevron-up";
import X from "lucide-solid/icons/x";
import { createEffect, createSignal, on, onCleanup } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Session } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { IconButton } from "../../kit/Button";
import { formatNumber } from "../../kit/format";
import { isComposing } from "../../kit/keys";
import { TextField } from "../../kit/TextField";
import { finding, setFinding } from "../../state/dialogs";
import { jumpTo, navigate } from "../../state/navigation";
import { createSearchQuery } from "./query";
import "./search.css";

/** Steps through the messages of the open session that hold a text, from the oldest. */
export function FindBar(props: { session: Session }) {
  const session = props.session;
  const [text, setText] = createSignal("");
  const hits = createSearchQuery(text, async (text) =>
    text.trim() ? ask({ type: "find", session: session.id, text }) : [],
  );
  const count = () => hits.rows().length;
  const [position, setPosition] = createSignal(0);
  const opener = document.activeElement;
  let bar!: HTMLElement;

  function show(index: number) {
    const hit = hits.rows()[index];
    setPosition(index);
    if (hit) jumpTo(hit, hit.matched);
  }

  const step = (by: number) => count() > 0 && show((position() + by + count()) % count());

  function close() {
    setFinding(undefined);
    navigate({ page: "session", id: session.id });
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
  }

  // New results for the same text update the count, but do not jump to the first match again.
  let shownFor = "";
  createEffect(
    on(hits.loaded, (loaded) => {
      if (!loaded || shownFor === text()) return;
      shownFor = text();
      show(0);
    }),
  );
  createEffect(on(() => session.updatedAt, hits.refresh, { defer: true }));
  createEffect(
    on(finding, () => {
      const field = bar.querySelector("input");
      field?.focus();
      field?.select();
    }),
  );
  onCleanup(() => setFinding(undefined));

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    if (event.key === "Escape") close();
    else if (event.key === "Enter" && event.target instanceof HTMLInputElement) step(event.shiftKey ? -1 : 1);
    else return;
    event.preventDefault();
  }

  const counter = () => {
    if (!text().trim() || !hits.loaded()) return "";
    return count() > 0 ? `${position() + 1} of ${formatNumber(count())}` : "No matches";
  };

  return (
    <section ref={bar} class="find-bar" aria-label="Find" on:keydown={onKeyDown}>
      <TextField aria-label="Find" placeholder="Find in this session" value={text()} onValue={setText} />
      <span class="hint" role="status">
        {counter()}
      </span>
      <IconButton label="Previous match" onClick={() => step(-1)}>
        <ChevronUp />
      </IconButton>
      <IconButton label="Next match" onClick={() => step(1)}>
        <ChevronDown />
      </IconButton>
      <IconButton label="Close find" onClick={close}>
        <X />
      </IconButton>
      <Alert message={hits.failure()} />
    </section>
  );
}
