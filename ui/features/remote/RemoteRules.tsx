import Server from "lucide-solid/icons/server";
import { createSignal, Show } from "solid-js";
import { ownProfile } from "../../bridge/desktop";
import type { Archive } from "../../bridge/jfyi";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { pluralize } from "../../kit/format";
import { createWork } from "../../kit/work";
import { change } from "../../state/jfyi/rest";
import { route } from "../../state/navigation";
import { preferences, setPreference } from "../../state/preferences";
import { machineName } from "./machine";
import "./remote.css";

/** Only the rules go. Notes, sessions and telemetry stay on this machine. */
async function copyRules(): Promise<string> {
  const { status, body } = await ownProfile();
  if (status !== 200) throw new Error(`Cannot read this computer's rules: ${JSON.stringify(body)}`);
  const { format, version, rules: all } = body as unknown as Archive;
  if (all.length === 0) return "This computer has no rules.";
  const rules = all.map((rule) => ({ ...rule, source_note_ids: [], deliveries: [] }));
  const rest = { notes: [], agents: [], interactions: [], friction_events: [], episodes: [] };
  const tally = await change("POST /import", { body: { format, version, rules, ...rest } });
  const needsLook = rules.some((rule) =>
    rule.guards?.some((guard) => guard.effect === "allow" || guard.kind === "run"),
  );
  const added =
    tally.rules.added > 0 ? `Copied ${pluralize(tally.rules.added, "rule")}.` : `${machineName()} has them all.`;
  return `${added}${needsLook ? " Guards that allow or run something wait on the Rules page until you save them." : ""}`;
}

/** Over SSH: says whose rules hold, until that is dismissed, and always on the Rules page. */
export function RemoteRules() {
  const work = createWork();
  const [outcome, setOutcome] = createSignal<string>();
  return (
    <Show when={!preferences.knowsWhoseRules || route()?.page === "rules"}>
      <section class="top-bar" aria-label="Whose rules hold">
        <Server />
        <span role="status">
          Agents run on <strong>{machineName()}</strong>, and follow the rules that are kept there.{" "}
          {outcome() ?? "A rule on this computer holds only once it is copied."}
        </span>
        <Alert message={work.failure()} />
        <Button aria-disabled={work.busy()} onClick={() => work.run(() => copyRules().then(setOutcome))}>
          Copy this computer's rules
        </Button>
        <Show when={!preferences.knowsWhoseRules}>
          <Button look="quiet" onClick={() => setPreference("knowsWhoseRules", true)}>
            Got it
          </Button>
        </Show>
      </section>
    </Show>
  );
}
