import type { Location } from "../../bridge/model";
import { parseHtml } from "../../kit/Markdown";
import type { Slot } from "../../state/items";

const MAX_PATH_LENGTH = 500;

/** Gives a block's code its Copy button, and makes links of its paths and of each `path:line` that exists. */
export function addControls(block: DocumentFragment, isFile: (path: string) => boolean) {
  for (const code of block.querySelectorAll("pre.code:not(.continued)")) {
    const button = document.createElement("button");
    Object.assign(button, { type: "button", className: "copy-code", ariaLabel: "Copy code" });
    code.prepend(button);
  }
  for (const path of block.querySelectorAll<HTMLElement>("span.path")) {
    if (locationOf(path.title)) Object.assign(path, { role: "link", tabIndex: 0 });
  }
  for (const code of block.querySelectorAll<HTMLElement>(":not(pre) > code")) {
    const title = code.textContent;
    const location = title.length <= MAX_PATH_LENGTH && !code.closest("a, .path") ? locationOf(title) : undefined;
    if (location?.line && isFile(location.path)) {
      Object.assign(code, { className: "path", title, role: "link", tabIndex: 0 });
    }
  }
}

/** The text of a code block in `slot`, with the runs that continue it. */
export function wholeCode(first: Element, slot: Slot): string {
  let text = first.textContent;
  let run: Element | null = first;
  for (let next = slot.next(); next && run?.matches(".continues"); next = next.next()) {
    run = parseHtml(next.block().html).querySelector("pre.continued");
    text += run?.textContent ?? "";
  }
  return text.replace(/\n$/, "");
}

/** Reads a link's destination, such as `src/a.rs`, `src/a.rs:12:5` or `file:///src/a.rs#L12-L20`. */
export function locationOf(destination: string): Location | undefined {
  const [, path, line] = /^(?:file:\/\/)?([^#]*?)(?:(?::|#L)(\d+)(?:[-–:,C]L?\d+)*|#.*)?$/.exec(destination) ?? [];
  if (!path || /^[a-z][a-z\d+.-]+:/i.test(path)) return undefined;
  return { path: decode(path), line: line ? Number(line) : null };
}

function decode(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    // The percent sign is part of the name.
    return path;
  }
}
