import ChevronRight from "lucide-solid/icons/chevron-right";
import { createMemo, createSignal, mapArray, Show } from "solid-js";
import { Virtualizer } from "virtua/solid";
import type { SearchFilter, Session } from "../../bridge/model";
import { arrowStep } from "../../kit/commands";
import { ago, createClock, daysAgo, MINUTE } from "../../kit/time";
import { isFiltering, passes } from "../../state/filters";
import { navigate, openSessionId, workspace } from "../../state/navigation";
import { preferences, setPreference } from "../../state/preferences";
import { needsUser, newestFirst, openSession } from "../../state/sessions";
import { ActivityText } from "../../widgets/ActivityText";
import { AgentFilter, ProjectFilter } from "../../widgets/Filters";
import { SessionMenu } from "../session-menu/SessionMenu";

/** Fewer sessions than this fit on the screen. */
const FILTERS_FROM = 10;
const GROUPS = ["Needs you", "Pinned", "Today", "Yesterday", "Past week", "Earlier", "Archived"] as const;
type Group = (typeof GROUPS)[number];

function groupOf(session: Session, now: number): Group {
  if (session.archived) return "Archived";
  if (needsUser(session)) return "Needs you";
  if (session.pinned) return "Pinned";
  const days = daysAgo(session.updatedAt, now);
  return days <= 0 ? "Today" : days === 1 ? "Yesterday" : days <= 7 ? "Past week" : "Earlier";
}

export function SessionList() {
  const now = createClock(MINUTE);
  const [unfolded, setUnfolded] = createSignal(false);
  const filter = () => preferences.sidebarFilter ?? {};
  const setFilter = (changed: SearchFilter) => setPreference("sidebarFilter", changed);
  // A filter hides no session that waits for the user, nor the open one.
  const isListed = (session: Session) =>
    passes(session, filter()) || needsUser(session) || session.id === openSessionId();
  const grouped = mapArray(newestFirst, (session) => ({ session, group: createMemo(() => groupOf(session, now())) }));
  const groups = createMemo(() => {
    const members = new Map<Group, Session[]>(GROUPS.map((group) => [group, []]));
    for (const { session, group } of grouped()) {
      if (!isFiltering(filter()) || isListed(session)) members.get(group())?.push(session);
    }
    return members;
  });
  const rows = createMemo(() =>
    [...groups()]
      .filter(([, members]) => members.length > 0)
      .flatMap(([group, members]) => (group === "Archived" && !unfolded() ? [group] : [group, ...members])),
  );

  // Tab stops at one row, however many there are, and the arrow keys move among them.
  const [visited, setVisited] = createSignal<Session | Group>();
  const stops = createMemo<(Session | Group)[]>(() =>
    rows().filter((row) => typeof row !== "string" || row === "Archived"),
  );
  const stop = createMemo(
    () => [visited(), openSession()].find((row) => row && stops().includes(row)) ?? stops()[0] ?? "Archived",
  );
  const tabIndex = (row: Session | Group) => (row === stop() ? 0 : -1);
  const kept = createMemo(() => [rows().indexOf(stop())].filter((index) => index >= 0));

  function move(event: KeyboardEvent & { currentTarget: HTMLElement }) {
    const ends: Record<string, number> = { Home: 0, End: stops().length - 1 };
    const step = arrowStep(event);
    const to = step ? stops().indexOf(stop()) + step : ends[event.key];
    if (to === undefined) return;
    event.preventDefault();
    setVisited(stops()[to] ?? stop());
    event.currentTarget.querySelector<HTMLElement>("[tabindex='0']")?.focus();
  }

  const heading = (group: Group) =>
    group === "Archived" ? (
      <button
        type="button"
        class="label fold"
        tabIndex={tabIndex(group)}
        onFocus={() => setVisited(group)}
        aria-expanded={unfolded()}
        onClick={() => setUnfolded(!unfolded())}
      >
        Archived · {groups().get(group)?.length.toLocaleString("en")}
        <ChevronRight class="chevron" />
      </button>
    ) : (
      <h2 class="label">{group}</h2>
    );

  return (
    <>
      <Show when={newestFirst().length >= FILTERS_FROM || isFiltering(filter())}>
        <div class="filters">
          <ProjectFilter filter={filter()} onFilter={setFilter} />
          <AgentFilter filter={filter()} onFilter={setFilter} />
        </div>
      </Show>
      <div class="session-list" on:keydown={move}>
        <Show
          when={rows().length > 0}
          fallback={
            <p class="empty">
              {isFiltering(filter()) ? "No session passes these filters." : "Your sessions will be listed here."}
            </p>
          }
        >
          <Virtualizer data={rows()} itemSize={52} keepMounted={kept()}>
            {(row) =>
              typeof row === "string" ? (
                heading(row)
              ) : (
                <SessionRow session={row} now={now()} tabIndex={tabIndex(row)} onFocus={() => setVisited(row)} />
              )
            }
          </Virtualizer>
        </Show>
      </div>
    </>
  );
}

function SessionRow(props: { session: Session; now: number; tabIndex: number; onFocus: () => void }) {
  const urgent = () => {
    const { activity, pendingPlans, queuePaused } = props.session;
    return needsUser(props.session) ? pendingPlans + Number(activity === "asking") + Number(queuePaused) : 0;
  };

  function openMenu(event: MouseEvent & { currentTarget: HTMLElement }) {
    event.preventDefault();
    event.currentTarget.parentElement?.querySelector<HTMLElement>("[aria-haspopup]")?.click();
  }

  return (
    <div class="session-entry">
      <button
        type="button"
        class="session-row"
        tabIndex={props.tabIndex}
        onFocus={() => props.onFocus()}
        aria-current={openSessionId() === props.session.id}
        onClick={() => navigate({ page: "session", id: props.session.id })}
        onContextMenu={openMenu}
      >
        <span class="title clipped">{props.session.title}</span>
        <span class="marks">
          <Show when={props.session.unseen}>
            <span class="dot" role="img" aria-label="Unread" />
          </Show>
          <Show when={urgent() || props.session.pendingCards}>
            {(count) => (
              <span class="count" classList={{ attention: urgent() > 0 }}>
                {count()}
                <span class="visually-hidden"> waiting</span>
              </span>
            )}
          </Show>
        </span>
        <span class="status" data-activity={props.session.activity}>
          <span class="clipped">
            <Show when={props.session.project.id !== workspace()?.project.id}>{props.session.project.name} · </Show>
            {props.session.agent}
          </span>
          <span>
            {" · "}
            <Show
              when={props.session.activity !== "idle"}
              fallback={props.session.queuePaused ? "queue paused" : ago(props.session.updatedAt, props.now)}
            >
              <ActivityText session={props.session} />
            </Show>
          </span>
        </span>
      </button>
      <SessionMenu session={props.session} tabIndex={props.tabIndex} />
    </div>
  );
}
