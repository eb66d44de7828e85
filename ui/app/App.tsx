import { Match, Show, Switch } from "solid-js";
import { ask } from "../bridge/engine";
import { NewSession } from "../features/new-session/NewSession";
import { FindBar } from "../features/search/FindBar";
import { Palette } from "../features/search/Palette";
import { SessionView } from "../features/session/SessionView";
import { SessionDialogs } from "../features/session-menu/SessionDialogs";
import { Sidebar } from "../features/sidebar/Sidebar";
import { shortcutOf } from "../kit/keys";
import { late } from "../kit/lazy";
import { onDocument } from "../kit/listen";
import { finding, palette, setPalette } from "../state/dialogs";
import type { Rest } from "../state/jfyi/rest";
import { go, insightsView, place, profileView, workspace } from "../state/navigation";
import { knownProjects, openSession, sessions } from "../state/sessions";
import { InProject } from "../widgets/page/ProjectPage";
import { commands, ZOOMS } from "./commands";
import { Troubles } from "./ErrorToasts";
import { Shortcuts } from "./Shortcuts";
import { followTheme } from "./theme";

const InsightsPage = late("InsightsPage", () => import("../features/insights/InsightsPage"));
const KnowledgePage = late("KnowledgePage", () => import("../features/knowledge/KnowledgePage"));
const LineagePage = late("LineagePage", () => import("../features/lineage/LineagePage"));
const SettingsPage = late("SettingsPage", () => import("../features/settings/SettingsPage"));
const TasksPage = late("TasksPage", () => import("../features/tasks/TasksPage"));
const WindowProfile = late("WindowProfile", () => import("./WindowProfile"));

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
        {(scope) => <Palette scope={scope} commands={commands} />}
      </Show>
      <SessionDialogs />
      <Shortcuts />
      <Troubles />
    </div>
  );
}
