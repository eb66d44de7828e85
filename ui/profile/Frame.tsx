import type { JSX } from "solid-js";
import { keepFocusWithin } from "../kit/focus";
import "../app/page.css";
import "./profile.css";

/** The bar and the scrolling column of a JFYI page. */
export function Frame(props: { title: string; controls?: JSX.Element; children: JSX.Element }) {
  return (
    <main ref={keepFocusWithin} class="page jfyi" tabIndex={-1}>
      <header class="bar">
        <h1 class="clipped">{props.title}</h1>
        {props.controls}
      </header>
      <div class="page-scroller">
        <div class="column">{props.children}</div>
      </div>
    </main>
  );
}
