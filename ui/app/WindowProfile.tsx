import { saveProfile } from "../bridge/desktop";
import { ask } from "../bridge/engine";
import type { Project } from "../bridge/model";
import { type Host, HostContext } from "../features/profile/host";
import { ProfilePage } from "../features/profile/ProfilePage";
import { RuleFiles } from "../features/rule-files/RuleFiles";
import { showError } from "../state/errors";
import type { ProfileView } from "../state/jfyi/views";
import { navigate } from "../state/navigation";
import { sessions } from "../state/sessions";

async function open(session: string, place?: string | null) {
  if (!place) return navigate({ page: "session", id: session });
  const position = Number(place);
  const id = await ask({ type: "itemAt", session, position });
  navigate({ page: "session", id: session, reveal: { id, position } });
}

/** The profile as Frond's window shows it: with links into sessions, and the projects' files. */
export function WindowProfile(props: { projects: Project[]; view: ProfileView }) {
  const host: Host = {
    sessionTitle: (id) => sessions[id]?.title,
    open: (session, place) => void open(session, place).catch(showError),
    RuleFiles: () => <RuleFiles projects={props.projects} />,
    saveExport: saveProfile,
  };
  return (
    <HostContext.Provider value={host}>
      <ProfilePage
        projects={props.projects}
        view={props.view}
        onView={(view, replace) => navigate({ page: "profile", view }, replace)}
      />
    </HostContext.Provider>
  );
}
