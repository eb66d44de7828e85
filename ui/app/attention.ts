import { createEffect } from "solid-js";
import { notify } from "../bridge/desktop";
import { reconnections, subscribe } from "../bridge/engine";
import { isBrowser } from "../bridge/place";
import { dispatch, showError } from "../state/errors";
import { navigate } from "../state/navigation";
import { addressOf, routeAt } from "../state/routes";
import { needsUser, newestFirst, openSession } from "../state/sessions";

/** Tells the engine whether the user is looking, and the user what needs them. A window's own engine needs neither. */
export function followAttention() {
  const tell = () => void dispatch({ type: "setFocused", focused: document.hasFocus() && !document.hidden });
  for (const name of ["focus", "blur", "visibilitychange"]) addEventListener(name, tell);
  createEffect(() => {
    reconnections();
    tell();
  });

  subscribe((batch) => {
    for (const [index, event] of batch.entries()) {
      const before = batch[index - 1];
      const id = before?.type === "sessions" && before.sessions[0]?.id;
      if (event.type === "attention" && id)
        notify(id, event.title, event.text, addressOf({ page: "session", id })).catch(showError);
    }
  });
  if (!isBrowser()) return;

  createEffect(() => {
    const waiting = newestFirst().filter(needsUser).length;
    document.title = `${waiting > 0 ? `(${waiting}) ` : ""}${[openSession()?.title, "Frond"].filter(Boolean).join(" · ")}`;
  });
  navigator.serviceWorker?.addEventListener("message", ({ data }) => {
    const clicked = routeAt(new URL(data, location.href));
    if (clicked) navigate(clicked);
  });
}
