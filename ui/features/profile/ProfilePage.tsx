import { createMemo, Show } from "solid-js";
import { Alert } from "../../kit/Alert";
import { SegmentedControl } from "../../kit/SegmentedControl";
import { createJfyiQuery } from "../../state/jfyi/query";
import { PROFILE_TABS, type ProfileView, type Tab, type ViewProps } from "../../state/jfyi/views";
import { JfyiFrame } from "../../widgets/page/JfyiFrame";
import { ConnectTab } from "../connect/ConnectTab";
import { DataTab } from "./DataTab";
import { NotesTab } from "./NotesTab";
import { inInbox, notesApi } from "./notes";
import type { ProjectChoice } from "./ProjectSelect";
import { RulesTab } from "./RulesTab";
import { projectsOf, rulesApi } from "./rules";
import "./rules.css";
import "./notes.css";

/** The developer's profile. It knows nothing of the window, so that a browser can show it too. */
export function ProfilePage(props: ViewProps<ProfileView> & { projects: ProjectChoice[] }) {
  const rules = createJfyiQuery(rulesApi.list);
  const notes = createJfyiQuery(notesApi.list);
  const tab = createMemo(() => props.view.tab);
  const waiting = () => notes.value()?.filter(inInbox).length ?? 0;

  /** A rule or a note may belong to a project that has no session here. */
  const projects = createMemo(() => {
    const others = projectsOf([...(rules.value() ?? []), ...(notes.value() ?? [])]).filter(
      (key) => !props.projects.some((known) => known.key === key),
    );
    return [...props.projects, ...others.map((key) => ({ key, name: key }))];
  });

  return (
    <JfyiFrame
      title="Profile"
      view={`profile/${tab()}`}
      controls={
        <SegmentedControl
          label="Part of the profile"
          choices={Object.entries(PROFILE_TABS).map(([value, name]) => ({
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
        <div class="tab stack">
          <RulesTab projects={projects()} rules={rules.value()} />
        </div>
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
