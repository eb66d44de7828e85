import { createEffect, createMemo, type JSX, onCleanup, Show } from "solid-js";
import { Alert } from "../../kit/Alert";
import { connectionError } from "../../state/jfyi/query";
import { isSlow } from "../../state/jfyi/rest";
import { PageFrame } from "./PageFrame";

/** The frame of a page that JFYI fills. It says when JFYI is slow or gone, and each `view` keeps its scroll position. */
export function JfyiFrame(props: { title: string; view: string; controls?: JSX.Element; children: JSX.Element }) {
  return (
    <PageFrame
      title={props.title}
      controls={props.controls}
      scroller={(element) => keepScroll(element, () => props.view)}
      notice={
        <Show
          when={connectionError()}
          fallback={
            <Show when={isSlow()}>
              <p class="waiting" role="status">
                Waiting for JFYI…
              </p>
            </Show>
          }
        >
          <div class="connection-error">
            <Alert message={`${connectionError()} This page may be out of date, and keeps trying.`} />
          </div>
        </Show>
      }
    >
      {props.children}
    </PageFrame>
  );
}

const USER_EVENTS = ["wheel", "pointerdown", "keydown"];

/**
 * Restores the saved scroll position. The content loads in parts, so this retries until the page is long enough or the
 * user interacts.
 */
function keepScroll(scroller: HTMLElement, view: () => string) {
  const key = createMemo(() => `jfyi-scroll:${view()}`);
  let target: number | undefined;

  function restore() {
    if (target === undefined) return;
    scroller.scrollTop = target;
    if (scroller.scrollTop >= target - 1) target = undefined;
  }

  const observer = new ResizeObserver(restore);
  createEffect(() => {
    target = Number(sessionStorage.getItem(key()));
    for (const content of scroller.children) observer.observe(content);
    restore();
  });
  onCleanup(() => observer.disconnect());
  for (const name of USER_EVENTS) scroller.addEventListener(name, () => (target = undefined), { passive: true });
  scroller.addEventListener("scroll", () => {
    if (target === undefined && scroller.isConnected) sessionStorage.setItem(key(), String(scroller.scrollTop));
  });
}
