import { setZoom } from "../bridge/desktop";
import { showError } from "../state/errors";
import { preferences, setPreference } from "../state/preferences";

const LEVELS = [0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2];

const level = () => LEVELS.find((known) => known === preferences.zoom) ?? 1;

export function zoomTo(to: number) {
  setPreference("zoom", to);
  setZoom(to).catch(showError);
}

export const zoomBy = (steps: number) => zoomTo(LEVELS[LEVELS.indexOf(level()) + steps] ?? level());

export async function restoreZoom() {
  if (level() !== 1) await setZoom(level());
}
