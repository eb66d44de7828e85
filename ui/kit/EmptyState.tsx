import type { JSX } from "solid-js";

/** Says what belongs on a page and how it gets there. */
export function EmptyState(props: { title: string; text: string; children?: JSX.Element }) {
  return (
    <div class="empty-page">
      <h2>{props.title}</h2>
      <p>{props.text}</p>
      {props.children}
    </div>
  );
}
