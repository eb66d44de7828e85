import { createEffect, createSignal, on, type Signal } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Session } from "../../bridge/model";
import { showError } from "../../state/errors";

/** Returns a reactive test of whether a path is a file of the session. It says no until the engine has answered. */
export function createFileTest(session: Session): (path: string) => boolean {
  const answers = new Map<string, Signal<boolean>>();
  const check = (path: string) =>
    ask({ type: "isFile", session: session.id, path }).then((found) => answers.get(path)?.[1](found), showError);

  // An agent often names a file before it writes it.
  const recheck = () => [...answers.keys()].forEach(check);
  createEffect(on(() => session.activity, recheck, { defer: true }));

  return (path) => {
    if (!answers.has(path)) {
      answers.set(path, createSignal(false));
      void check(path);
    }
    return answers.get(path)?.[0]() ?? false;
  };
}
