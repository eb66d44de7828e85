import { createResource, createSignal, type JSX, Show } from "solid-js";
import { Button } from "../../kit/Button";
import { messageOf } from "../../kit/failure";
import { createMediaQuery } from "../../kit/listen";
import { preferences } from "../../state/preferences";
import { drawDiagram } from "./mermaid";

/** A Mermaid diagram. The children show its source. A `long` source spans several rows, so it cannot be hidden. */
export function Diagram(props: { source: string; long: boolean; children: JSX.Element }) {
  const systemIsDark = createMediaQuery("(prefers-color-scheme: dark)");
  const isDark = () => preferences.theme === "dark" || (preferences.theme !== "light" && systemIsDark());
  const [drawing] = createResource(
    () => ({ source: props.source, dark: isDark() }),
    ({ source, dark }) => drawDiagram(source, dark),
  );
  const image = () => (drawing.error ? undefined : drawing.latest);
  const [sourceShown, setSourceShown] = createSignal(false);

  return (
    <div class="diagram">
      <Show when={image()}>
        {(drawn) => (
          <>
            <img alt="Diagram" {...drawn()} />
            <Show when={!props.long}>
              <div class="row-tools">
                <Button look="quiet" onClick={() => setSourceShown(!sourceShown())}>
                  {sourceShown() ? "Hide source" : "Show source"}
                </Button>
              </div>
            </Show>
          </>
        )}
      </Show>
      <Show when={drawing.error}>
        <p class="hint">This diagram cannot be drawn. {messageOf(drawing.error).split("\n")[0]}</p>
      </Show>
      <Show when={!image() || sourceShown() || props.long}>{props.children}</Show>
    </div>
  );
}
