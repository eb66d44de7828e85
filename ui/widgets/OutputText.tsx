import { createEffect, on } from "solid-js";
import { makeKeyboardScrollable } from "../kit/focus";
import "./diff/diff.css";

/** A command's output. It opens at its top, at its marked failure or else its end, or follows its end. */
export function OutputText(props: { html: string; start: "top" | "failure" | "live" }) {
  let text!: HTMLPreElement;
  /** Where this code last scrolled to. Any other position is the user's, and stays. */
  let placed = 0;
  const isAtEnd = () => text.scrollHeight - text.scrollTop - text.clientHeight < 8;
  let isFree = true;

  function place() {
    if (!isFree || props.start === "top") return;
    const mark = props.start === "failure" ? text.querySelector("mark") : null;
    const below = mark ? mark.getBoundingClientRect().top - text.getBoundingClientRect().top : text.scrollHeight;
    text.scrollTop += below - text.clientHeight / 5;
    placed = text.scrollTop;
  }

  function draw() {
    // WebKit scrolls to the top when the content is replaced.
    const top = text.scrollTop;
    text.innerHTML = props.html;
    text.scrollTop = top;
    // A row of a virtual list is not laid out before its first frame.
    requestAnimationFrame(place);
  }

  createEffect(on([() => props.html, () => props.start], draw));

  return (
    <pre
      ref={(box) => {
        text = box;
        makeKeyboardScrollable(box);
      }}
      class="ansi"
      onScroll={() => {
        isFree = text.scrollTop === placed || isAtEnd();
      }}
    />
  );
}
