import { render } from "solid-js/web";

render(() => <h1>Frond</h1>, document.body);
