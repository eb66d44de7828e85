import { createSignal } from "solid-js";
import type { Launch } from "../bridge/model";

/** The folder that the command line named. It holds for the first new session only. */
let launchDir: string | null = null;

export const [pickedAgent, pickAgent] = createSignal<string | null>(null);

export function preselect(launch: Launch) {
  launchDir = launch.dir;
  pickAgent(launch.agent);
}

export function takeLaunchDir(): string | null {
  const dir = launchDir;
  launchDir = null;
  return dir;
}
