import { createMemo, createSignal, Show } from "solid-js";
import { ConnectTab } from "../connect/ConnectTab";
import { Alert } from "../kit/Alert";
import { Filter } from "../kit/Filter";
import { DataTab } from "./DataTab";
import { Frame } from "./Frame";
import { NotesTab } from "./NotesTab";
import { inInbox, notesApi } from "./notes";
import type { ProjectChoice } from "./ProjectSelect";
import { RulesTab } from "./RulesTab";
import type { Rest } from "./rest";
import { projectsOf, rulesApi } from "./rules";
import { createWatch } from "./watch";

const TABS = ["Rules", "Notes", "Connect", "Data"] as const;

/** The developer's profile. It knows nothing of the window, so that a browser can show it too. */
export function ProfilePage(props: { rest: Rest; projects: ProjectChoice[] }) {
  const rules = createWatch(rulesApi(props.rest).list);
  const notes = createWatch(notesApi(props.rest).list);
  const [tab, setTab] = createSignal<(typeof TABS)[number]>("Rules");
  const waiting = () => notes.value()?.filter(inInbox).length ?? 0;

  /** A rule or a note may belong to a project that has no session here. */
  const projects = createMemo(() => {
    const others = projectsOf([...(rules.value() ?? []), ...(notes.value() ?? [])]).filter(
      (key) => !props.projects.some((known) => known.key === key),
    );
    return [...props.projects, ...others.map((key) => ({ key, name: key }))];
  });

  return (
    <Frame
      title="Profile"
      controls={
        <Filter
          label="Part of the profile"
          choices={TABS.map((name) => ({ value: name, name, count: name === "Notes" ? waiting() : 0 }))}
          value={tab()}
          onValue={setTab}
        />
      }
    >
      <Alert message={rules.failure() ?? notes.failure()} />
      {/* These two are hidden, not removed, so that a look at another tab costs no draft. */}
      <div class="tab" hidden={tab() !== "Rules"}>
        <RulesTab rest={props.rest} projects={projects()} rules={rules.value()} />
      </div>
      <div class="tab" hidden={tab() !== "Notes"}>
        <Show when={notes.value()}>
          {(all) => <NotesTab rest={props.rest} projects={projects()} notes={all()} hidden={tab() !== "Notes"} />}
        </Show>
      </div>
      <Show when={tab() === "Connect"}>
        <ConnectTab rest={props.rest} />
      </Show>
      <Show when={tab() === "Data"}>
        <DataTab rest={props.rest} projects={projects()} />
      </Show>
    </Frame>
  );
}
