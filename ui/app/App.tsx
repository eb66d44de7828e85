import { Match, Show, Switch } from "solid-js";
import { ask } from "../bridge/engine";
import { shortcutOf } from "../kit/keys";
import { late } from "../kit/late";
import { onDocument } from "../kit/listen";
import { NewSession } from "../new-session/NewSession";
import type { Rest } from "../profile/rest";
import { FindBar } from "../search/FindBar";
import { Palette } from "../search/Palette";
import { finding, palette, setPalette } from "../search/state";
import { SessionView } from "../session/SessionView";
import { SessionDialogs } from "../sidebar/SessionDialogs";
import { Sidebar } from "../sidebar/Sidebar";
import { commands, ZOOMS } from "./commands";
import { go, insightsView, place, profileView, workspace } from "./navigation";
import { InProject } from "./ProjectPage";
import { Shortcuts } from "./Shortcuts";
import { knownProjects, openSession, sessions } from "./sessions";
import { Troubles } from "./Troubles";
import { followTheme } from "./theme";
import "./app.css";

const InsightsPage = late("InsightsPage", () => import("../insights/InsightsPage"));
const KnowledgePage = late("KnowledgePage", () => import("../knowledge/KnowledgePage"));
const LineagePage = late("LineagePage", () => import("../lineage/LineagePage"));
const SettingsPage = late("SettingsPage", () => import("../settings/SettingsPage"));
const TasksPage = late("TasksPage", () => import("../tasks/TasksPage"));
const WindowProfile = late("WindowProfile", () => import("../profile/WindowProfile"));

const rest: Rest = (method, path, body) => ask({ type: "jfyi", method, path, body: body ?? null });

export function App() {
  followTheme();

  onDocument("keydown", (event) => {
    const key = shortcutOf(event);
    if (!key || event.defaultPrevented) return;
    const search = { shortcut: "k", run: () => setPalette("everything") };
    const offered = document.querySelector("dialog:modal") ? ZOOMS : [search, ...commands()];
    const run = offered.find(({ shortcut }) => shortcut === key)?.run;
    if (!run) return;
    event.preventDefault();
    run();
  });

  const projects = () => {
    const current = workspace()?.project;
    const all = current ? [current, ...knownProjects()] : knownProjects();
    return [...new Map(all.map((project) => [project.key, project])).values()];
  };

  return (
    <div class="app">
      <Sidebar rest={rest} />
      <Switch>
        <Match when={openSession()} keyed>
          {(open) => <SessionView session={open} />}
        </Match>
        <Match when={place()?.page === "new"}>
          <NewSession />
        </Match>
        <Match when={place()?.page === "tasks"}>
          <InProject title="Tasks" page={TasksPage} />
        </Match>
        <Match when={place()?.page === "lineage"}>
          <InProject title="Lineage" page={LineagePage} />
        </Match>
        <Match when={place()?.page === "knowledge"}>
          <InProject title="Knowledge" page={KnowledgePage} />
        </Match>
        <Match when={place()?.page === "profile"}>
          <WindowProfile rest={rest} projects={projects()} view={profileView()} />
        </Match>
        <Match when={place()?.page === "insights"}>
          <InsightsPage
            rest={rest}
            titles={sessions}
            view={insightsView()}
            onView={(view, replace) => go({ page: "insights", view }, replace)}
          />
        </Match>
        <Match when={place()?.page === "settings"}>
          <SettingsPage />
        </Match>
      </Switch>
      <Show when={finding() === openSession()?.id && openSession()} keyed>
        {(open) => <FindBar session={open} />}
      </Show>
      <Show when={palette()} keyed>
        {(scope) => <Palette scope={scope} />}
      </Show>
      <SessionDialogs />
      <Shortcuts />
      <Troubles />
    </div>
  );
}
