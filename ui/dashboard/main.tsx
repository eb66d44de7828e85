import "../kit/theme.css";
import "../kit/controls.css";
import { render } from "solid-js/web";
import { takeTokenFromAddress } from "./access";
import { followAddress } from "./address";
import { Dashboard } from "./Dashboard";

takeTokenFromAddress();
addEventListener("hashchange", takeTokenFromAddress);
addEventListener("popstate", followAddress);
addEventListener("hashchange", followAddress);
render(Dashboard, document.body);
