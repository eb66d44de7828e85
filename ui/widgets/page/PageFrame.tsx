import type { JSX } from "solid-js";
import { keepFocusWithin } from "../../kit/focus";
import "./page.css";
import "./sections.css";

/** The bar and the scrolling column of a page. `notice` stays in view between them. */
export function PageFrame(props: {
  title: string;
  controls?: JSX.Element;
  notice?: JSX.Element;
  scroller?: (element: HTMLElement) => void;
  children: JSX.Element;
}) {
  return (
    <main ref={keepFocusWithin} class="page sectioned-page" tabIndex={-1}>
      <header class="bar">
        <h1 class="clipped">{props.title}</h1>
        {props.controls}
      </header>
      {props.notice}
      <div ref={(element) => props.scroller?.(element)} class="page-scroller">
        <div class="column">{props.children}</div>
      </div>
    </main>
  );
}
