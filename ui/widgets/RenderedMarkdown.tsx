import { createResource, Index } from "solid-js";
import { ask } from "../bridge/engine";
import { Markdown } from "../kit/Markdown";
import { report } from "../state/errors";

/** A whole Markdown text, without its front matter but for a plan's status and goal. */
export function Rendered(props: { text: string }) {
  const [blocks] = createResource(
    () => props.text || " ",
    (text) => ask({ type: "render", text }).catch(report),
  );
  return <Index each={blocks() ?? []}>{(block) => <Markdown html={block().html} />}</Index>;
}
