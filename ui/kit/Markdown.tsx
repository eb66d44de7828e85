import { createRenderEffect } from "solid-js";
import { makeKeyboardScrollable } from "./focus";
import { createTypesetter } from "./math";
import "./markdown.css";

/** One block of the engine's HTML, which is the only HTML that the window ever inserts. */
export function Markdown(props: {
  html: string;
  /** Adds controls to each version of the block. */
  addControls?: (block: DocumentFragment) => void;
  /** Called for clicks in the block, and for Enter on the links that `addControls` made. */
  onActivate?: (event: Event) => void;
}) {
  const element = document.createElement("div");
  element.className = "markdown";
  element.addEventListener("click", (event) => props.onActivate?.(event));
  element.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target instanceof Element && event.target.matches(".path"))
      props.onActivate?.(event);
  });
  const typeset = createTypesetter();
  createRenderEffect(() => {
    const block = parseHtml(props.html);
    block.querySelectorAll<HTMLElement>(".table").forEach(makeKeyboardScrollable);
    typeset(block);
    props.addControls?.(block);
    patchChildren(element, block);
  });
  return element;
}

export function parseHtml(html: string): DocumentFragment {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

/** Updates the DOM in place, so that streaming keeps the user's selection and a code block's scroll position. */
function patchChildren(parent: Node, wanted: Node) {
  const nodes = [...parent.childNodes];
  const fresh = [...wanted.childNodes];
  fresh.forEach((next, index) => {
    const node = nodes[index];
    if (!node) parent.appendChild(next);
    else if (!node.isEqualNode(next)) patch(node, next);
  });
  for (const node of nodes.slice(fresh.length)) node.remove();
}

function patch(node: ChildNode, next: ChildNode) {
  if (node instanceof Text && next instanceof Text && next.data.startsWith(node.data.trimEnd())) {
    const kept = node.data.trimEnd().length;
    node.replaceData(kept, node.length - kept, next.data.slice(kept));
  } else if (node.cloneNode().isEqualNode(next.cloneNode())) {
    patchChildren(node, next);
  } else {
    node.replaceWith(next);
  }
}
