import { createMemo, For } from "solid-js";
import type { SearchFilter } from "../bridge/model";
import { knownProjects, sessions } from "../state/sessions";
import { ProjectSelect } from "./jfyi/ProjectSelect";
import "./filters.css";

type Props = { filter: SearchFilter; onFilter: (filter: SearchFilter) => void };

/** The midnight that began the day so many days ago. */
function midnight(daysAgo: number): string {
  const day = new Date();
  day.setHours(0, 0, 0, 0);
  day.setDate(day.getDate() - daysAgo);
  return day.toISOString();
}

const PERIODS: Record<string, () => Pick<SearchFilter, "since" | "before">> = {
  "Any time": () => ({}),
  Today: () => ({ since: midnight(0) }),
  "Past week": () => ({ since: midnight(7) }),
  "Past month": () => ({ since: midnight(30) }),
  "Past year": () => ({ since: midnight(365) }),
  "Over a month ago": () => ({ before: midnight(30) }),
  "Over a year ago": () => ({ before: midnight(365) }),
};

export function ProjectFilter(props: Props) {
  const projects = createMemo(() => knownProjects().sort((a, b) => a.name.localeCompare(b.name)));
  return (
    <ProjectSelect
      label="Filter by project"
      projects={projects()}
      value={props.filter.project ?? ""}
      onValue={(key) => props.onFilter({ ...props.filter, project: key || undefined })}
    />
  );
}

export function AgentFilter(props: Props) {
  const agents = createMemo(() => {
    const used = Object.values(sessions).map((session) => session.agent);
    return [...new Set([...used, props.filter.agent ?? ""])].filter(Boolean).sort();
  });
  return (
    <select
      aria-label="Filter by agent"
      onChange={(event) => props.onFilter({ ...props.filter, agent: event.currentTarget.value || undefined })}
    >
      <option value="">Every agent</option>
      <For each={agents()}>
        {(agent) => (
          <option value={agent} selected={agent === props.filter.agent}>
            {agent}
          </option>
        )}
      </For>
    </select>
  );
}

export function DateFilter(props: Props) {
  const pick = (name: string) =>
    props.onFilter({ ...props.filter, since: undefined, before: undefined, ...PERIODS[name]?.() });
  return (
    <select aria-label="Filter by date" onChange={(event) => pick(event.currentTarget.value)}>
      <For each={Object.keys(PERIODS)}>{(name) => <option>{name}</option>}</For>
    </select>
  );
}
