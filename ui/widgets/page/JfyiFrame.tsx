import { createEffect, createMemo, type JSX, onCleanup, Show } from "solid-js";
import { Alert } from "../../kit/Alert";
import { silence } from "../../state/jfyi/query";
import { isWaiting } from "../../state/jfyi/rest";
import { Frame } from "./PageFrame";

/** The frame of a page that JFYI fills. It says when JFYI is slow or gone, and each `view` keeps its scroll position. */
export function JfyiFrame(props: { title: string; view: string; controls?: JSX.Element; children: JSX.Element }) {
  return (
    <Frame
      title={props.title}
      controls={props.controls}
      scroller={(element) => keepScroll(element, () => props.view)}
      notice={
        <Show
          when={silence()}
          fallback={
            <Show when={isWaiting()}>
              <p class="waiting" role="status">
                Waiting for JFYI…
              </p>
            </Show>
          }
        >
          <div class="silence">
            <Alert message={`${silence()} This page may be out of date, and keeps trying.`} />
          </div>
        </Show>
      }
    >
      {props.children}
    </Frame>
  );
}

const USER_ACTS = ["wheel", "pointerdown", "keydown"];

/** The content arrives in parts, so the position is sought until the page is long enough, or the user acts. */
function keepScroll(scroller: HTMLElement, view: () => string) {
  const key = createMemo(() => `jfyi-scroll:${view()}`);
  let sought: number | undefined;

  function seek() {
    if (sought === undefined) return;
    scroller.scrollTop = sought;
    if (scroller.scrollTop >= sought - 1) sought = undefined;
  }

  const observer = new ResizeObserver(seek);
  createEffect(() => {
    sought = Number(sessionStorage.getItem(key()));
    for (const content of scroller.children) observer.observe(content);
    seek();
  });
  onCleanup(() => observer.disconnect());
  for (const act of USER_ACTS) scroller.addEventListener(act, () => (sought = undefined), { passive: true });
  scroller.addEventListener("scroll", () => {
    if (sought === undefined && scroller.isConnected) sessionStorage.setItem(key(), String(scroller.scrollTop));
  });
}
