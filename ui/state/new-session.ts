import { createSignal } from "solid-js";
import type { Launch } from "../bridge/model";

// What the user or the command line chose for the next session. It survives navigation.

export const [pickedDir, pickDir] = createSignal<string | null>(null);
export const [pickedAgent, pickAgent] = createSignal<string | null>(null);

const [launchedDir, setLaunchedDir] = createSignal<string | null>(null, { equals: false });

/** Changes whenever the command line names a folder, even the same one again. */
export { launchedDir };

export function pickLaunch({ dir, agent }: Launch) {
  if (agent) pickAgent(agent);
  if (dir) setLaunchedDir(pickDir(dir));
}
