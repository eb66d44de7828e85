import "./kit/theme.css";
import "./kit/controls.css";
import { render } from "solid-js/web";
import { App } from "./app/App";
import { start } from "./app/start";
import { report } from "./state/errors";

// Drawing sooner would lay the window out three times: empty, in a fallback font, and as it stays.
void Promise.allSettled([start().catch(report), document.fonts.load('1em "Inter Variable"')]).then(() => {
  render(App, document.body);
  // For the benchmark. A timer that is set in a frame runs once that frame is painted.
  requestAnimationFrame(() => setTimeout(() => performance.mark("usable")));
});
