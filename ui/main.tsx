import "./kit/theme.css";
import "./kit/controls.css";
import { render } from "solid-js/web";
import { App } from "./app/App";
import { start } from "./app/start";
import { showError } from "./state/errors";

// Rendering sooner would cause three layouts: empty, in a fallback font, and the final one.
void Promise.allSettled([start().catch(showError), document.fonts.load('1em "Inter Variable"')]).then(() => {
  render(App, document.body);
  // For the benchmark. A timer that is set in a frame runs once that frame is painted.
  requestAnimationFrame(() => setTimeout(() => performance.mark("usable")));
});
