import { Show } from "solid-js";
import type { Session } from "../bridge/model";
import { createClock, elapsed, SECOND } from "../kit/time";

/** What a busy agent is doing. Its clock ticks only while it is on screen. */
export function ActivityText(props: { session: Session }) {
  const now = createClock(SECOND);
  const timed = () => props.session.activity === "starting" || props.session.activity === "working";
  return (
    <>
      {props.session.activity === "asking" ? "waiting for you" : props.session.activity}
      <Show when={timed()}>
        <span aria-live="off">, {elapsed(props.session.updatedAt, now())}</span>
      </Show>
    </>
  );
}
