import ChevronRight from "lucide-solid/icons/chevron-right";
import { createEffect, createMemo, createSignal, onCleanup, Show, untrack } from "solid-js";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { formatNumber } from "../../kit/format";
import { Rows } from "../../kit/Rows";
import { TextField } from "../../kit/TextField";
import { ago, createClock, MINUTE } from "../../kit/time";
import { createJfyiQuery } from "../../state/jfyi/query";
import type { InsightsView, ViewProps } from "../../state/jfyi/views";
import { PageSection } from "../../widgets/page/PageSection";
import { insightsApi } from "./api";
import { rate } from "./figures";

/** The sessions that Frond's window knows, by id. */
export type Titles = Record<string, { title: string } | undefined>;

const PAGE = 20;
const TYPING_PAUSE_MS = 250;
/** More ids would not fit in a request's address. */
const MAX_TITLE_MATCHES = 1000;

export function Sessions(props: ViewProps<InsightsView> & { titles: Titles }) {
  const now = createClock(MINUTE);
  const page = () => props.view.page ?? 1;
  const search = createMemo(() => props.view.search ?? "");

  const foundByTitle = (words: string) =>
    Object.keys(props.titles)
      .filter((id) => words && props.titles[id]?.title.toLowerCase().includes(words))
      .slice(0, MAX_TITLE_MATCHES);

  const sessions = createJfyiQuery(
    async () => {
      const [offset, words] = [(page() - 1) * PAGE, search().trim()];
      const also = untrack(() => foundByTitle(words.toLowerCase())).join();
      // The extra row tells whether there is another page.
      const found = await insightsApi.sessions({ days: props.view.days, search: words, also, offset, limit: PAGE + 1 });
      return { offset, rows: found.slice(0, PAGE), hasOlder: found.length > PAGE };
    },
    { key: "session_id" },
  );

  const [typed, setTyped] = createSignal("");
  createEffect(() => setTyped(search()));
  let timer: ReturnType<typeof setTimeout> | undefined;
  onCleanup(() => clearTimeout(timer));

  function type(text: string) {
    setTyped(text);
    clearTimeout(timer);
    timer = setTimeout(() => props.onView({ days: props.view.days, search: text }, true), TYPING_PAUSE_MS);
  }

  function showPage(page: number, button: HTMLElement) {
    props.onView({ ...props.view, page }, true);
    button.closest(".page-section")?.scrollIntoView();
  }

  return (
    <PageSection
      title="Sessions"
      hint={props.view.days ? "Those with a response in the period. Each rate is of the whole session." : undefined}
      control={
        <TextField
          aria-label="Filter sessions"
          placeholder="Filter by name, agent or project"
          value={typed()}
          onValue={type}
        />
      }
    >
      <Alert message={sessions.failure()} />
      <Show when={sessions.value()}>
        {(found) => (
          <>
            <Rows each={found().rows}>
              {(session) => (
                <button
                  type="button"
                  class="line measured-session hoverable"
                  onClick={() => props.onView({ ...props.view, session: session.session_id })}
                >
                  <span class="line-body">
                    <span class="clipped">{props.titles[session.session_id]?.title || session.session_id}</span>
                    <span class="hint">
                      {[session.agent_name, session.project_id, ago(session.last_interaction_at, now())]
                        .filter(Boolean)
                        .join(" · ")}
                    </span>
                  </span>
                  <span class="hint">{rate(session.total_corrections, session.total_interactions)} corrected</span>
                  <ChevronRight />
                </button>
              )}
            </Rows>
            <Show when={found().rows.length === 0}>
              <p class="no-data">{found().offset > 0 ? "No older sessions" : "No session matches"}</p>
            </Show>
            <Show when={found().offset > 0 || found().hasOlder}>
              <div class="actions pager">
                <Show when={found().rows.length > 0}>
                  <span class="hint">
                    Sessions {formatNumber(found().offset + 1)} to {formatNumber(found().offset + found().rows.length)}
                  </span>
                </Show>
                <Button
                  aria-disabled={page() === 1}
                  onClick={({ currentTarget }) => page() > 1 && showPage(page() - 1, currentTarget)}
                >
                  Newer
                </Button>
                <Button
                  aria-disabled={!found().hasOlder}
                  onClick={({ currentTarget }) => found().hasOlder && showPage(page() + 1, currentTarget)}
                >
                  Older
                </Button>
              </div>
            </Show>
          </>
        )}
      </Show>
    </PageSection>
  );
}
