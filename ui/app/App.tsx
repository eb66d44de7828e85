import { Match, Show, Switch } from "solid-js";
import { status } from "../bridge/engine";
import { attached } from "../bridge/place";
import { NewSession } from "../features/new-session/NewSession";
import { ConnectionBar } from "../features/remote/ConnectionBar";
import { SignIn } from "../features/remote/SignIn";
import { FindBar } from "../features/search/FindBar";
import { Palette } from "../features/search/Palette";
import { SessionView } from "../features/session/SessionView";
import { SessionDialogs } from "../features/session-menu/SessionDialogs";
import { Sidebar } from "../features/sidebar/Sidebar";
import { isModalOpen } from "../kit/focus";
import { shortcutOf } from "../kit/keys";
import { lazyComponent } from "../kit/lazy";
import { onDocument } from "../kit/listen";
import { finding, folderQuestion, palette, rewinding, setPalette, trying } from "../state/dialogs";
import { HostContext } from "../state/jfyi/host";
import { insightsView, navigate, profileView, route, workspace } from "../state/navigation";
import { knownProjects, openSession, sessions } from "../state/sessions";
import { InProject } from "../widgets/page/ProjectPage";
import { commands, ZOOMS } from "./commands";
import { ErrorToasts } from "./ErrorToasts";
import { host } from "./host";
import { Shortcuts } from "./Shortcuts";
import { followTheme } from "./theme";
import "./phone.css";

const FolderPicker = lazyComponent("FolderPicker", () => import("../features/remote/FolderPicker"));
const RemoteRules = lazyComponent("RemoteRules", () => import("../features/remote/RemoteRules"));
const InsightsPage = lazyComponent("InsightsPage", () => import("../features/insights/InsightsPage"));
const KnowledgePage = lazyComponent("KnowledgePage", () => import("../features/knowledge/KnowledgePage"));
const LineagePage = lazyComponent("LineagePage", () => import("../features/lineage/LineagePage"));
const ProfilePage = lazyComponent("ProfilePage", () => import("../features/profile/ProfilePage"));
const RulesPage = lazyComponent("RulesPage", () => import("../features/rules/RulesPage"));
const RewindDialog = lazyComponent("RewindDialog", () => import("../features/forks/RewindDialog"));
const TriesPage = lazyComponent("TriesPage", () => import("../features/forks/TriesPage"));
const TryDialog = lazyComponent("TryDialog", () => import("../features/forks/TryDialog"));
const TryRecords = lazyComponent("TryRecords", () => import("../features/forks/TryRecords"));
const SettingsPage = lazyComponent("SettingsPage", () => import("../features/settings/SettingsPage"));
const TasksPage = lazyComponent("TasksPage", () => import("../features/tasks/TasksPage"));

export function App() {
  followTheme();
  const signedOut = () => {
    const now = status();
    return now.state === "signed_out" && now;
  };
  return (
    <Show
      when={signedOut()}
      fallback={
        <div class="frame">
          <ConnectionBar />
          {attached()?.remote && <RemoteRules />}
          <Views />
        </div>
      }
    >
      {(now) => <SignIn why={now().why} />}
    </Show>
  );
}

function Views() {
  onDocument("keydown", (event) => {
    const key = shortcutOf(event);
    if (!key || event.defaultPrevented) return;
    const search = { shortcut: "k", run: () => setPalette("everything") };
    const available = isModalOpen() ? ZOOMS : [search, ...commands()];
    const run = available.find(({ shortcut }) => shortcut === key)?.run;
    if (!run) return;
    event.preventDefault();
    run();
  });

  const comparedTry = () => {
    const here = route();
    return here?.page === "tries" ? here.id : undefined;
  };

  const projects = () => {
    const current = workspace()?.project;
    const all = current ? [current, ...knownProjects()] : knownProjects();
    return [...new Map(all.map((project) => [project.key, project])).values()];
  };

  return (
    <div class="app">
      <Sidebar />
      <Switch>
        <Match when={openSession()} keyed>
          {(open) => <SessionView session={open} />}
        </Match>
        <Match when={route()?.page === "new"}>
          <NewSession />
        </Match>
        <Match when={comparedTry()} keyed>
          {(id) => <TriesPage id={id} />}
        </Match>
        <Match when={route()?.page === "tasks"}>
          <InProject title="Tasks" page={TasksPage} />
        </Match>
        <Match when={route()?.page === "lineage"}>
          <InProject title="Lineage" page={LineagePage} />
        </Match>
        <Match when={route()?.page === "knowledge"}>
          <InProject title="Knowledge" page={KnowledgePage} />
        </Match>
        <Match when={route()?.page === "rules"}>
          <HostContext.Provider value={host}>
            <RulesPage projects={projects()} />
          </HostContext.Provider>
        </Match>
        <Match when={route()?.page === "profile"}>
          <HostContext.Provider value={host}>
            <ProfilePage
              projects={projects()}
              view={profileView()}
              onView={(view, replace) => navigate({ page: "profile", view }, replace)}
            />
          </HostContext.Provider>
        </Match>
        <Match when={route()?.page === "insights"}>
          <InsightsPage
            titles={sessions}
            besideAgents={TryRecords}
            view={insightsView()}
            onView={(view, replace) => navigate({ page: "insights", view }, replace)}
          />
        </Match>
        <Match when={route()?.page === "settings"}>
          <SettingsPage />
        </Match>
      </Switch>
      <Show when={finding() === openSession()?.id && openSession()}>{(open) => <FindBar session={open()} />}</Show>
      <Show when={palette()} keyed>
        {(scope) => <Palette scope={scope} commands={commands} />}
      </Show>
      <SessionDialogs />
      <Show when={rewinding()} keyed>
        {(asked) => <RewindDialog rewinding={asked} />}
      </Show>
      <Show when={trying()} keyed>
        {(asked) => <TryDialog trying={asked} />}
      </Show>
      <Show when={folderQuestion()} keyed>
        {(question) => <FolderPicker question={question} />}
      </Show>
      <Shortcuts />
      <ErrorToasts />
    </div>
  );
}
