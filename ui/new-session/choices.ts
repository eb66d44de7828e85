import { createSignal } from "solid-js";

// What the user or the command line chose for the next session. It outlasts a visit to another page.

export const [pickedDir, pickDir] = createSignal<string | null>(null);
export const [pickedAgent, pickAgent] = createSignal<string | null>(null);
