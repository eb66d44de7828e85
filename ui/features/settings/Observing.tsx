import { Toggle } from "../../kit/Toggle";
import { preferences, setPreference } from "../../state/preferences";
import { PageSection } from "../../widgets/page/PageSection";

export function Observing() {
  const isOn = () => preferences.observing !== false;
  return (
    <PageSection
      title="Observing"
      hint="Frond records each turn and how you corrected it, such as a denial or an undo, on this computer, to offer rules and to fill Insights."
    >
      <div class="switch-line">
        <Toggle id="observing" aria-checked={isOn()} onClick={() => setPreference("observing", !isOn())} />
        <label for="observing">Record turns and corrections</label>
      </div>
    </PageSection>
  );
}
