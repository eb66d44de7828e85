import { preferences, setPreference } from "../../state/preferences";

export const DEFAULT_SHARE = 0.52;

const [MIN_SHARE, MAX_SHARE] = [0.25, 0.75];
const STEPS: Record<string, number> = { ArrowLeft: 0.04, ArrowRight: -0.04 };

/** The editor's left edge, which the pointer or the arrow keys move. */
export function Divider() {
  const share = () => preferences.editorShare ?? DEFAULT_SHARE;
  const resize = (to: number) => setPreference("editorShare", Math.min(MAX_SHARE, Math.max(MIN_SHARE, to)));

  function drag(event: PointerEvent & { currentTarget: HTMLElement }) {
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const bounds = event.currentTarget.closest(".pane")?.parentElement?.getBoundingClientRect();
    if (bounds) resize((bounds.right - event.clientX) / bounds.width);
  }

  return (
    <hr
      class="divider"
      tabIndex={0}
      aria-label="Editor width"
      aria-orientation="vertical"
      aria-valuemin={MIN_SHARE * 100}
      aria-valuemax={MAX_SHARE * 100}
      aria-valuenow={Math.round(share() * 100)}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={drag}
      onKeyDown={(event) => {
        const step = STEPS[event.key];
        if (step) resize(share() + step);
      }}
    />
  );
}
