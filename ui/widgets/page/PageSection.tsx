import { type JSX, Show } from "solid-js";

/** A section of a page, with a heading. */
export function PageSection(props: { title: string; hint?: string; control?: JSX.Element; children: JSX.Element }) {
  return (
    <section class="page-section stack" aria-label={props.title}>
      <header>
        <div>
          <h2>{props.title}</h2>
          <Show when={props.hint}>
            <p class="hint">{props.hint}</p>
          </Show>
        </div>
        {props.control}
      </header>
      {props.children}
    </section>
  );
}
