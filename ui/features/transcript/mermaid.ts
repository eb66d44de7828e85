import type Mermaid from "mermaid";
// The prebuilt bundle is copied as it is, which costs the build nothing.
import bundle from "mermaid/dist/mermaid.min.js?url";

declare const mermaid: typeof Mermaid;

let loading: Promise<void> | undefined;

function load(): Promise<void> {
  loading ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: bundle });
    script.onload = () => {
      mermaid.initialize({ startOnLoad: false, securityLevel: "strict" });
      resolve();
    };
    script.onerror = () => {
      loading = undefined;
      reject(new Error("Mermaid could not be loaded."));
    };
    document.head.append(script);
  });
  return loading;
}

/** Draws a diagram as an image, in which nothing can run or be fetched. Rejects if the source is invalid. */
export async function drawDiagram(source: string, dark: boolean) {
  await load();
  const { svg, width, height } = await mermaid.render("diagram", source, {
    config: { theme: dark ? "dark" : "neutral" },
  });
  return { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, width, height };
}
