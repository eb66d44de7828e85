import { createMemo, Show } from "solid-js";
import { Alert } from "../../kit/Alert";
import { SegmentedControl } from "../../kit/SegmentedControl";
import { inInbox, notesApi } from "../../state/jfyi/notes";
import { createJfyiQuery } from "../../state/jfyi/query";
import { projectsOf, rulesApi } from "../../state/jfyi/rules";
import { PROFILE_TABS, type ProfileView, type Tab, type ViewProps } from "../../state/jfyi/views";
import { type ProjectChoice, withProjects } from "../../widgets/jfyi/ProjectSelect";
import { JfyiFrame } from "../../widgets/page/JfyiFrame";
import { ConnectTab } from "../connect/ConnectTab";
import { RuleList } from "../rules/RuleList";
import { DataTab } from "./DataTab";
import { NotesTab } from "./NotesTab";
import "./notes.css";

/**
 * The developer's profile. It knows nothing of the window, so that a browser can show it too. The window has a page for
 * the rules, and the dashboard has them here, `withRules`.
 */
export function ProfilePage(props: ViewProps<ProfileView> & { projects: ProjectChoice[]; withRules?: boolean }) {
  const rules = createJfyiQuery(rulesApi.list);
  const notes = createJfyiQuery(notesApi.list);
  const tab = createMemo(() => props.view.tab);
  const waiting = () => notes.value()?.filter(inInbox).length ?? 0;
  const tabs = () => Object.entries(PROFILE_TABS).filter(([tab]) => props.withRules || tab !== "rules");
  const projects = createMemo(() =>
    withProjects(props.projects, projectsOf([...(rules.value() ?? []), ...(notes.value() ?? [])])),
  );

  return (
    <JfyiFrame
      title="Profile"
      view={`profile/${tab()}`}
      controls={
        <SegmentedControl
          label="Part of the profile"
          choices={tabs().map(([value, name]) => ({
            value: value as Tab,
            name,
            count: value === "notes" ? waiting() : 0,
          }))}
          value={tab()}
          onValue={(tab) => props.onView({ tab })}
        />
      }
    >
      <Alert message={rules.failure() ?? notes.failure()} />
      <Show when={tab() === "rules"}>
        <RuleList projects={projects()} rules={rules.value()} />
      </Show>
      <Show when={tab() === "notes" && notes.value()}>
        {(all) => (
          <div class="tab stack">
            <NotesTab
              projects={projects()}
              rules={rules.value() ?? []}
              notes={all()}
              promoted={props.view.promoted ?? false}
              onPromoted={(promoted) => props.onView({ tab: "notes", promoted })}
            />
          </div>
        )}
      </Show>
      <Show when={tab() === "connect"}>
        <ConnectTab />
      </Show>
      <Show when={tab() === "data"}>
        <DataTab projects={projects()} />
      </Show>
    </JfyiFrame>
  );
}
