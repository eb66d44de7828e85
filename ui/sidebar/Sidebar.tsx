import BookOpen from "lucide-solid/icons/book-open";
import ChartNoAxesColumn from "lucide-solid/icons/chart-no-axes-column";
import CircleCheck from "lucide-solid/icons/circle-check";
import Monitor from "lucide-solid/icons/monitor";
import Moon from "lucide-solid/icons/moon";
import Plus from "lucide-solid/icons/plus";
import SlidersHorizontal from "lucide-solid/icons/sliders-horizontal";
import Sun from "lucide-solid/icons/sun";
import User from "lucide-solid/icons/user";
import Workflow from "lucide-solid/icons/workflow";
import { For, type JSX, Show } from "solid-js";
import { createLive } from "../app/live";
import { go, type Place, place, workspace } from "../app/navigation";
import { prefer, preferences } from "../app/preferences";
import { ask } from "../bridge/engine";
import type { ProjectId } from "../bridge/model";
import { shortcutLabel } from "../kit/keys";
import { NewNotes } from "../profile/NewNotes";
import type { Rest } from "../profile/rest";
import { SessionList } from "./SessionList";
import "./sidebar.css";

export function Sidebar(props: { rest: Rest }) {
  return (
    <nav class="sidebar" aria-label="Sessions and pages">
      <header title={workspace()?.dir}>
        <strong class="clipped">{workspace()?.project.name ?? "Frond"}</strong>
        <code class="clipped">{workspace()?.branch}</code>
      </header>
      <PageLink page="new">
        <Plus />
        New session
        <span class="shortcut" aria-hidden="true">
          {shortcutLabel("n")}
        </span>
      </PageLink>
      <SessionList />
      <footer>
        <PageLink page="tasks">
          <CircleCheck />
          Tasks
        </PageLink>
        <PageLink page="lineage">
          <Workflow />
          Lineage
        </PageLink>
        <PageLink page="knowledge">
          <BookOpen />
          Knowledge
          <Show when={workspace()?.project.id} keyed>
            {(project) => <WaitingEntries project={project} />}
          </Show>
        </PageLink>
        <PageLink page="profile">
          <User />
          Profile
          <NewNotes rest={props.rest} />
        </PageLink>
        <PageLink page="insights">
          <ChartNoAxesColumn />
          Insights
        </PageLink>
        <PageLink page="settings">
          <SlidersHorizontal />
          Settings
        </PageLink>
        <ThemeChoice />
      </footer>
    </nav>
  );
}

function PageLink(props: { page: Exclude<Place["page"], "session">; children: JSX.Element }) {
  return (
    <button
      type="button"
      class="page-link"
      aria-current={place()?.page === props.page}
      onClick={() => go({ page: props.page })}
    >
      {props.children}
    </button>
  );
}

/** If the entries cannot be listed, the Knowledge page says why. */
function WaitingEntries(props: { project: ProjectId }) {
  const knowledge = createLive({
    topics: ["documents"],
    question: () => props.project,
    load: (project) => ask({ type: "listKnowledge", project, search: "", status: null, limit: 0 }),
  });
  return (
    <Show when={knowledge.value()?.counts.waiting}>
      {(waiting) => (
        <span class="count">
          {waiting().toLocaleString("en")}
          <span class="unseen"> waiting</span>
        </span>
      )}
    </Show>
  );
}

const THEMES = [
  { value: "light", name: "Light", Icon: Sun },
  { value: "dark", name: "Dark", Icon: Moon },
  { value: "system", name: "System", Icon: Monitor },
] as const;

function ThemeChoice() {
  return (
    <div class="segments" role="radiogroup" aria-label="Theme">
      <For each={THEMES}>
        {(theme) => (
          <label title={theme.name}>
            <input
              type="radio"
              name="theme"
              aria-label={theme.name}
              checked={(preferences.theme ?? "system") === theme.value}
              onChange={() => prefer("theme", theme.value)}
            />
            <theme.Icon />
          </label>
        )}
      </For>
    </div>
  );
}
