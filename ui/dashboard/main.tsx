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
render(Dashboard, document.body);
