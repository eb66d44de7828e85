import { createMemo, Show } from "solid-js";
import { Virtualizer } from "virtua/solid";
import { go, openSessionId, workspace } from "../app/navigation";
import { sessions } from "../app/sessions";
import type { Session } from "../bridge/model";
import { ago, createClock, daysAgo, MINUTE } from "../kit/time";
import { ActivityText } from "../session/ActivityText";

const GROUPS = ["Needs you", "Today", "Yesterday", "Earlier"] as const;

const needsUser = (session: Session) => session.activity === "asking" || session.pendingPlans > 0;

function groupOf(session: Session, now: number): (typeof GROUPS)[number] {
  if (needsUser(session)) return "Needs you";
  const days = daysAgo(session.updatedAt, now);
  return days <= 0 ? "Today" : days === 1 ? "Yesterday" : "Earlier";
}

export function SessionList() {
  const now = createClock(MINUTE);
  const rows = createMemo(() => {
    const listed = Object.values(sessions)
      .map((session) => ({ session, time: Date.parse(session.updatedAt), group: groupOf(session, now()) }))
      .sort((a, b) => b.time - a.time);
    return GROUPS.flatMap((group) => {
      const members = listed.filter((row) => row.group === group).map((row) => row.session);
      return members.length > 0 ? [group, ...members] : [];
    });
  });

  return (
    <div class="session-list">
      <Show when={rows().length > 0} fallback={<p class="empty">Your sessions will be listed here.</p>}>
        <Virtualizer data={rows()} itemSize={52}>
          {(row) => (typeof row === "string" ? <h2 class="label">{row}</h2> : <SessionRow session={row} now={now()} />)}
        </Virtualizer>
      </Show>
    </div>
  );
}

function SessionRow(props: { session: Session; now: number }) {
  const waiting = () => props.session.pendingCards + (props.session.activity === "asking" ? 1 : 0);
  return (
    <button
      type="button"
      class="session-row"
      title={`${props.session.title}\n${props.session.dir}`}
      aria-current={openSessionId() === props.session.id}
      onClick={() => go({ page: "session", id: props.session.id })}
    >
      <span class="title clipped">{props.session.title}</span>
      <Show when={waiting() > 0}>
        <span class="count" classList={{ attention: needsUser(props.session) }}>
          {waiting()}
          <span class="unseen"> waiting</span>
        </span>
      </Show>
      <span class="status clipped" data-activity={props.session.activity}>
        <Show when={props.session.project.id !== workspace()?.project.id}>{props.session.project.name} · </Show>
        {props.session.agent}
        {" · "}
        <Show when={props.session.activity !== "idle"} fallback={ago(props.session.updatedAt, props.now)}>
          <ActivityText session={props.session} />
        </Show>
      </span>
    </button>
  );
}
