import { createResource, Index } from "solid-js";
import { ask } from "../bridge/engine";
import { Markdown } from "../kit/Markdown";
import { showError } from "../state/errors";

/** Renders a Markdown text. Of the front matter, only a plan's status and goal are shown. */
export function RenderedMarkdown(props: { text: string }) {
  const [blocks] = createResource(
    () => props.text || " ",
    (text) => ask({ type: "render", text }).catch(showError),
  );
  return <Index each={blocks() ?? []}>{(block) => <Markdown html={block().html} />}</Index>;
}
