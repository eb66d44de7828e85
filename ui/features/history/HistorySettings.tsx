import { Show } from "solid-js";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { pluralize } from "../../kit/format";
import { Toggle } from "../../kit/Toggle";
import { PageSection } from "../../widgets/page/PageSection";
import { Problems, Progress } from "./ImportStatus";
import { byAgent, createImporting, outcomeOf, totalOf } from "./importing";

export function HistorySettings() {
  const importing = createImporting();

  function status() {
    const [found, summary] = [importing.found(), importing.summary()];
    const outcome = summary ? `${outcomeOf(summary)}. ` : "";
    if (totalOf(found) > 0) return `${outcome}Found ${pluralize(totalOf(found), "new session")}: ${byAgent(found)}`;
    return outcome || (found ? "No new sessions found." : "Looking for sessions");
  }

  return (
    <PageSection
      title="History"
      hint="Imports the sessions that Claude, Codex, Gemini, OpenCode and Qwen keep on this computer. Their files are only read."
    >
      <Show
        when={importing.progress()}
        fallback={
          <div class="import-progress">
            <p role="status">{status()}</p>
            <Button onClick={() => importing.start()}>Import</Button>
          </div>
        }
      >
        {(progress) => <Progress progress={progress()} />}
      </Show>
      <Show when={importing.summary()}>{(summary) => <Problems summary={summary()} />}</Show>
      <div class="switch-line">
        <Toggle
          id="follow-history"
          aria-checked={importing.following()}
          onClick={() => importing.follow(!importing.following())}
        />
        <label for="follow-history">Import all sessions, and keep them current while Frond is open</label>
      </div>
      <Alert message={importing.failure()} />
    </PageSection>
  );
}
