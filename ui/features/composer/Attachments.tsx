import FileIcon from "lucide-solid/icons/file";
import X from "lucide-solid/icons/x";
import { createResource, For, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Attachment } from "../../bridge/model";
import { IconButton } from "../../kit/Button";

export function Attachments(props: { files: Attachment[]; onRemove: (file: Attachment) => void }) {
  return (
    <Show when={props.files.length > 0}>
      <ul class="draft-files" aria-label="Attachments">
        <For each={props.files}>
          {(file) => (
            <li>
              <Thumbnail file={file} />
              <span class="clipped">{file.name}</span>
              <IconButton label={`Remove ${file.name}`} onClick={() => props.onRemove(file)}>
                <X />
              </IconButton>
            </li>
          )}
        </For>
      </ul>
    </Show>
  );
}

function Thumbnail(props: { file: Attachment }) {
  const [image] = createResource(
    () => props.file.imageType,
    () => ask({ type: "attachedImage", attachment: props.file }),
  );
  return (
    <Show when={image.state === "ready" && image()} fallback={<FileIcon />}>
      {(source) => <img src={source()} alt={props.file.name} />}
    </Show>
  );
}
