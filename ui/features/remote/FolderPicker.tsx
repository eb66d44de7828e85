import CornerLeftUp from "lucide-solid/icons/corner-left-up";
import Folder from "lucide-solid/icons/folder";
import { createSignal, For, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { formatNumber } from "../../kit/format";
import type { FolderQuestion } from "../../state/dialogs";
import { createQuery } from "../../state/query";
import { machineName } from "./machine";
import "./remote.css";

/** Picks among the folders of the engine's machine. */
export function FolderPicker({ question }: { question: FolderQuestion }) {
  const [dir, setDir] = createSignal(question.start || "~");
  const folders = createQuery({
    topics: [],
    params: dir,
    // What was typed may be no folder yet.
    load: (dir) =>
      ask({ type: "listFolders", dir }).catch((cause) =>
        dir === question.start ? ask({ type: "listFolders", dir: "~" }) : Promise.reject(cause),
      ),
  });
  let list!: HTMLUListElement;

  function enter(path: string) {
    setDir(path);
    list.scrollTop = 0;
    list.focus();
  }

  const detail = (
    <div class="folder-picker stack">
      <code role="status">{folders.value()?.path}</code>
      <ul ref={list} aria-label="Folders" tabIndex={-1}>
        <Show when={folders.value()?.parent}>
          {(parent) => (
            <li>
              <button type="button" class="hoverable" onClick={() => enter(parent())}>
                <CornerLeftUp />
                Up
              </button>
            </li>
          )}
        </Show>
        <For each={folders.value()?.names.filter((name) => name !== ".git")}>
          {(name) => (
            <li>
              <button
                type="button"
                class="hoverable"
                onClick={() => enter(`${folders.value()?.path.replace(/\/$/, "")}/${name}`)}
              >
                <Folder />
                <span class="clipped">{name}</span>
              </button>
            </li>
          )}
        </For>
        <Show when={folders.value()?.unlisted}>
          {(count) => <li class="hint">And {formatNumber(count())} more</li>}
        </Show>
      </ul>
      <Alert message={folders.failure()} />
    </div>
  );

  return (
    <Dialog
      title="Pick a folder"
      text={`These are on ${machineName()}.`}
      detail={detail}
      onDismiss={() => question.answer(null)}
    >
      <Button onClick={() => question.answer(null)}>Cancel</Button>
      <Button look="primary" onClick={() => question.answer(folders.value()?.path ?? null)}>
        Use this folder
      </Button>
    </Dialog>
  );
}
