import { type JSX, Show } from "solid-js";

/** A titled part of a page. */
export function Part(props: { title: string; hint?: string; control?: JSX.Element; children: JSX.Element }) {
  return (
    <section class="part" aria-label={props.title}>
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
