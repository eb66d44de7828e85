import type { JSX } from "solid-js";

/** Explains what an empty page is for and how to fill it. */
export function EmptyState(props: { title: string; text: string; children?: JSX.Element }) {
  return (
    <div class="empty-page">
      <h2>{props.title}</h2>
      <p>{props.text}</p>
      {props.children}
    </div>
  );
}
