import FolderX from "lucide-solid/icons/folder-x";
import { ask } from "../../bridge/engine";
import type { Session } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { createWork } from "../../kit/work";
import { pickFolder } from "../../state/dialogs";

export function MissingFolder(props: { session: Session }) {
  const work = createWork();

  async function relink() {
    const dir = await pickFolder();
    if (dir) await ask({ type: "relink", session: props.session.id, dir });
  }

  return (
    <>
      <p class="session-warning" role="status">
        <FolderX />
        <span>
          The folder <code>{props.session.dir}</code> is gone. Pick its new place to continue.
        </span>
        <Button onClick={() => work.run(relink)}>Relink</Button>
      </p>
      <Alert message={work.failure()} />
    </>
  );
}
