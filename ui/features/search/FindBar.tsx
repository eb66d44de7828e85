import ChevronDown from "lucide-solid/icons/chevron-down";
import ChevronUp from "lucide-solid/icons/chevron-up";
import X from "lucide-solid/icons/x";
import { batch, createEffect, createMemo, createSignal, on, onCleanup, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { SearchFilter, Session } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { IconButton } from "../../kit/Button";
import { formatNumber } from "../../kit/format";
import { isComposing } from "../../kit/keys";
import { TextField } from "../../kit/TextField";
import { formatDate, formatDateTime } from "../../kit/time";
import { finding, setFinding } from "../../state/dialogs";
import { jumpTo, navigate } from "../../state/navigation";
import { AgentFilter, DateFilter, ProjectFilter } from "../../widgets/Filters";
import { createSearchQuery } from "./query";
import "./search.css";

const MAX_HITS = 1000;

/** Steps through the messages and calls that hold a text: in one session from the oldest, in all from the newest. */
export function FindBar(props: { session: Session }) {
  const [text, setText] = createSignal("");
  const [everywhere, setEverywhere] = createSignal(false);
  const [filter, setFilter] = createSignal<SearchFilter>({});
  const query = createMemo(() => {
    const { since, before } = filter();
    if (everywhere()) return { type: "search", text: text(), filter: filter(), limit: MAX_HITS } as const;
    return { type: "find", session: props.session.id, text: text(), filter: { since, before } } as const;
  });
  const hits = createSearchQuery(query, async (asked) => (asked.text.trim() ? ask(asked) : []));
  const count = () => hits.rows().length;
  const [position, setPosition] = createSignal(0);
  const opener = document.activeElement;
  let bar!: HTMLElement;

  function show(index: number) {
    const hit = hits.rows()[index];
    setPosition(index);
    if (!hit) return;
    // The bar stays open only while its session does.
    batch(() => {
      if (hit.session !== props.session.id) setFinding(hit.session);
      jumpTo(hit, hit.matched);
    });
  }

  const step = (by: number) => count() > 0 && show((position() + by + count()) % count());

  function close() {
    navigate({ page: "session", id: props.session.id });
    setFinding(undefined);
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
  }

  // New results for the same query update the count, but do not jump to the first match again.
  let shownFor = "";
  createEffect(
    on(hits.loaded, (loaded) => {
      if (!loaded || shownFor === JSON.stringify(query())) return;
      shownFor = JSON.stringify(query());
      show(0);
    }),
  );
  createEffect(
    on(
      () => props.session.updatedAt,
      () => everywhere() || hits.refresh(),
      { defer: true },
    ),
  );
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
      <TextField
        aria-label="Find"
        placeholder={everywhere() ? "Find in all sessions" : "Find in this session"}
        value={text()}
        onValue={setText}
      />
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
      <div class="filters">
        <select aria-label="Where to find" onChange={(event) => setEverywhere(event.currentTarget.selectedIndex > 0)}>
          <option>This session</option>
          <option>All sessions</option>
        </select>
        <Show when={everywhere()}>
          <ProjectFilter filter={filter()} onFilter={setFilter} />
          <AgentFilter filter={filter()} onFilter={setFilter} />
        </Show>
        <DateFilter filter={filter()} onFilter={setFilter} />
        <Show when={hits.rows()[position()]}>
          {(hit) => (
            <time class="hint" dateTime={hit().at} title={formatDateTime(hit().at)}>
              {formatDate(hit().at)}
            </time>
          )}
        </Show>
      </div>
      <Alert message={hits.failure()} />
    </section>
  );
}
