import type { Launch } from "./model";

/** The shell sets this in a window whose engine is in another process. `remote` is the host that `ssh` reaches. */
type Attached = { remote: string | null; launch: Launch };

export const attached = () => (globalThis as { frondAttached?: Attached }).frondAttached;

export const isBrowser = () => !("__TAURI_INTERNALS__" in globalThis);

/** Whether the engine runs in the window's own process. */
export const isHosted = () => !isBrowser() && !attached();

/** Whether the engine's files are known to be on the user's own machine. */
export const isLocal = () => !isBrowser() && !attached()?.remote;
