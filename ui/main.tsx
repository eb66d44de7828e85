import "./kit/theme.css";
import "./kit/controls.css";
import { render } from "solid-js/web";
import { App } from "./app/App";
import { start } from "./app/start";
import { report } from "./app/trouble";

render(App, document.body);
start().catch(report);
