import "./kit/theme.css";
import "./kit/controls.css";
import { createEffect, createRoot } from "solid-js";
import { render } from "solid-js/web";
import { App } from "./app/App";
import { start } from "./app/start";
import { status } from "./bridge/engine";
import { showError } from "./state/errors";

if (navigator.platform.startsWith("Linux")) document.documentElement.dataset.system = "linux";

const failed = new Promise<void>((resolve) => createRoot(() => createEffect(() => "why" in status() && resolve())));
// Rendering sooner would cause three layouts: empty, in a fallback font, and the final one.
const started = Promise.race([start().catch(showError), failed]);
void Promise.allSettled([started, document.fonts.load('1em "Inter Variable"')]).then(() => {
  render(App, document.body);
  // For the benchmark. A timer that is set in a frame runs once that frame is painted.
  requestAnimationFrame(() => setTimeout(() => performance.mark("usable")));
});
