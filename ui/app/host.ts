import { saveFile } from "../bridge/desktop";
import { ask } from "../bridge/engine";
import { showError } from "../state/errors";
import type { Host } from "../state/jfyi/host";
import { navigate } from "../state/navigation";
import { sessions } from "../state/sessions";
import { PastMatchList } from "../widgets/guards/PastMatchList";

async function open(session: string, place?: string | null) {
  if (!place) return navigate({ page: "session", id: session });
  const position = Number(place);
  const id = await ask({ type: "itemAt", session, position });
  navigate({ page: "session", id: session, reveal: { id, position } });
}

export const host: Host = {
  sessionTitle: (id) => sessions[id]?.title,
  open: (session, place) => void open(session, place).catch(showError),
  PastMatches: PastMatchList,
  saveExport: (name, text) => saveFile("Export profile", name, text),
};
