import { createEffect, createSignal, on, type Signal } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Session } from "../../bridge/model";
import { report } from "../../state/errors";

/** Gives a reactive test of whether a path is a file of the session. It says no until the engine has answered. */
export function createFileTest(session: Session): (path: string) => boolean {
  const answers = new Map<string, Signal<boolean>>();
  const look = (path: string) =>
    ask({ type: "isFile", session: session.id, path }).then((found) => answers.get(path)?.[1](found), report);

  // An agent often names a file before it writes it.
  const lookAgain = () => [...answers.keys()].forEach(look);
  createEffect(on(() => session.activity, lookAgain, { defer: true }));

  return (path) => {
    if (!answers.has(path)) {
      answers.set(path, createSignal(false));
      void look(path);
    }
    return answers.get(path)?.[0]() ?? false;
  };
}
