import "../kit/theme.css";
import "../kit/controls.css";
import { render } from "solid-js/web";
import { takeTokenFromAddress } from "./access";
import { Dashboard } from "./Dashboard";

takeTokenFromAddress();
addEventListener("hashchange", takeTokenFromAddress);
render(Dashboard, document.body);
