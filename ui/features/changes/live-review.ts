import { createEffect, on, onCleanup } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Session } from "../../bridge/model";
import { SECOND } from "../../kit/time";
import { createQuery } from "../../state/query";
import type { Source } from "./state";

/** A command changes files without a word, so a running turn is compared this often. */
const FOLLOW_EVERY = SECOND;

/** Loads a review, and keeps it current while the session's turn runs. */
export function createLiveReview(source: Source, session: Session) {
  const review = createQuery({
    topics: ["changes", "git"],
    params: () => ({ type: "review" as const, ...source }),
    load: ask,
    key: "path",
  });
  createEffect(
    on(
      () => session.activity !== "idle",
      (isBusy, wasBusy) => {
        if (wasBusy) void review.refresh();
        if (!isBusy) return;
        const timer = setInterval(review.refresh, FOLLOW_EVERY);
        onCleanup(() => clearInterval(timer));
      },
    ),
  );
  return review;
}
