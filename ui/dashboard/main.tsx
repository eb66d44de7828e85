import { SECOND } from "../kit/time";
import { invalidateJfyiQueries } from "../state/jfyi/query";
import "../kit/theme.css";
import "../kit/controls.css";
import { render } from "solid-js/web";
import { signInFromUrl } from "./access";
import { syncRouteFromUrl } from "./address";
import { Dashboard } from "./Dashboard";

signInFromUrl();
addEventListener("hashchange", signInFromUrl);
addEventListener("popstate", syncRouteFromUrl);
addEventListener("hashchange", syncRouteFromUrl);

// The standalone server sends no events, so the dashboard polls while it is in sight.
setInterval(() => document.hidden || invalidateJfyiQueries(), 3 * SECOND);
addEventListener("focus", invalidateJfyiQueries);

render(Dashboard, document.body);
