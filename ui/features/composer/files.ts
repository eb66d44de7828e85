import { ask } from "../../bridge/engine";
import type { Attachment } from "../../bridge/model";

/** The engine's limit, checked here too because reading a huge file would freeze the window. */
const MAX_MEGABYTES = 20;

/** Longer pastes become attachments, because much more text than this freezes the window. */
const MAX_PASTE_LENGTH = 32_000;

/** The files of a paste or a drop. A long text counts as one. */
export function filesOf(data: DataTransfer): File[] {
  if (data.files.length > 0) return [...data.files];
  const text = data.getData("text/plain");
  return text.length > MAX_PASTE_LENGTH ? [new File([text], "pasted-text.txt")] : [];
}

export async function attach(file: File): Promise<Attachment> {
  if (file.size > MAX_MEGABYTES * 1024 * 1024) {
    throw new Error(`${file.name} is larger than ${MAX_MEGABYTES} MB. Mention it with @ instead.`);
  }
  const url = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. If it is a folder, mention it with @.`));
    reader.readAsDataURL(file);
  });
  return ask({ type: "attach", name: file.name, data: /;base64,(.*)$/.exec(url)?.[1] ?? "" });
}

/** WebKitGTK leaves images out of the paste event. */
export async function clipboardImages(): Promise<File[]> {
  const images = [];
  for (const item of await navigator.clipboard.read()) {
    const type = item.types.find((offered) => offered.startsWith("image/"));
    if (type) images.push(new File([await item.getType(type)], `Pasted image.${type.slice("image/".length)}`));
  }
  return images;
}

/** The files that a drop names without handing over their contents. */
export function droppedPaths(data: DataTransfer): string[] {
  const addresses = data.getData("text/uri-list").split(/\r?\n/);
  return addresses
    .filter((line) => line.startsWith("file://"))
    .map((line) => decodeURIComponent(new URL(line).pathname));
}

export const carriesFiles = ({ dataTransfer }: DragEvent) => dataTransfer?.types.includes("Files") ?? false;

// By default, the web view navigates to a dropped file or link, replacing the app.
for (const name of ["dragover", "drop"] as const) {
  addEventListener(name, (event) => {
    const [target] = event.composedPath();
    const takesText = target instanceof Element && target.matches(":read-write");
    if (carriesFiles(event) || !takesText) event.preventDefault();
  });
}
