import ArrowLeft from "lucide-solid/icons/arrow-left";
import { Show } from "solid-js";
import type { Memory, Telemetry } from "../../bridge/jfyi";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { Confirm } from "../../kit/Confirm";
import { makeKeyboardScrollable } from "../../kit/focus";
import { pluralize } from "../../kit/format";
import { Rows } from "../../kit/Rows";
import { formatDateTime } from "../../kit/time";
import { createJfyiQuery } from "../../state/jfyi/query";
import { JfyiFrame } from "../../widgets/page/JfyiFrame";
import { PageSection } from "../../widgets/page/PageSection";
import { insightsApi } from "./api";
import { FrictionEvents } from "./FrictionEvents";
import { Figure, outOf } from "./figures";

/** JFYI reports every shorter session as stable, so no trend is shown for one. */
const MIN_TREND_RESPONSES = 4;
const TRENDS = { improving: "Improving", stable: "Stable", worsening: "Worsening" };

/** All that JFYI keeps of one session. */
export function SessionInsights(props: { id: string; title: string; onBack: () => void; onDeleted: () => void }) {
  const session = createJfyiQuery(() => insightsApi.session(props.id));
  return (
    <JfyiFrame
      title={props.title}
      view={`session/${props.id}`}
      controls={
        <Button onClick={() => props.onBack()}>
          <ArrowLeft />
          All insights
        </Button>
      }
    >
      <Alert message={session.failure()} />
      <Show when={session.value()}>
        {(data) => (
          <>
            <Scores telemetry={data().telemetry} />
            <PageSection title="Corrections">
              <FrictionEvents events={data().events} />
            </PageSection>
            <SessionMemory memory={data().memory} />
            <div class="actions">
              <Confirm
                title="Delete this session's excerpts?"
                text="The summaries that quote them go too. Scores and corrections stay. This cannot be undone."
                verb="Delete"
                onConfirm={() => insightsApi.deleteExcerpts(props.id)}
              >
                Delete excerpts
              </Confirm>
              <Confirm
                title="Delete this session's data?"
                text="This cannot be undone. It deletes:"
                detail={<DeletedData />}
                verb="Delete"
                onConfirm={() => insightsApi.deleteSession(props.id).then(props.onDeleted)}
                look="danger"
              >
                Delete session data
              </Confirm>
            </div>
          </>
        )}
      </Show>
    </JfyiFrame>
  );
}

function DeletedData() {
  return (
    <>
      <ul class="deleted-data">
        <li>its scores, excerpts and corrections</li>
        <li>the notes of your corrections in it, also those that are a rule's evidence</li>
        <li>its summaries and short-term memory</li>
        <li>the artifacts that its agent stored</li>
        <li>the record of which rules it was given</li>
      </ul>
      <p>Your rules and the chat itself stay.</p>
    </>
  );
}

function Scores(props: { telemetry: Telemetry }) {
  const responses = () => props.telemetry.window_interactions;
  const hasTrend = () => responses() >= MIN_TREND_RESPONSES;
  return (
    <dl class="figures">
      <Figure
        name="Right first time, lately"
        value={responses() > 0 ? `${props.telemetry.alignment_score.toFixed(1)}%` : undefined}
        basis={responses() > 0 ? `${outOf(props.telemetry.recent_corrections, responses())} corrected` : "no responses"}
      />
      <Figure
        name="Your effort"
        value={hasTrend() ? TRENDS[props.telemetry.friction_trend] : undefined}
        basis={hasTrend() ? `over the last ${responses()} responses` : `needs ${MIN_TREND_RESPONSES} responses`}
      />
    </dl>
  );
}

function SessionMemory(props: { memory: Memory }) {
  return (
    <>
      <PageSection title="Summaries" hint="What an agent can recall of this session.">
        <Show when={props.memory.episodic.length > 0} fallback={<p class="no-data">No summaries</p>}>
          <Rows each={props.memory.episodic}>
            {(episode) => (
              <div class="line">
                <div class="line-body">
                  <p class="excerpt" ref={makeKeyboardScrollable}>
                    {episode.summary}
                  </p>
                  <p class="line-facts">
                    {pluralize(episode.interactions, "response")} · {formatDateTime(episode.created_at)}
                    {episode.model && ` · written by ${episode.model}`}
                    {episode.fallback_reason && ` · written without the model: ${episode.fallback_reason}`}
                  </p>
                </div>
              </div>
            )}
          </Rows>
        </Show>
      </PageSection>
      <PageSection title="Short-term memory" hint="Values that an agent put aside for a while.">
        <Show when={props.memory.short_term.length > 0} fallback={<p class="no-data">Nothing is remembered</p>}>
          <Rows each={props.memory.short_term}>
            {(entry) => (
              <div class="line">
                <div class="line-body">
                  <strong>{entry.key}</strong>
                  <p class="excerpt" ref={makeKeyboardScrollable}>
                    {entry.value}
                  </p>
                  <p class="line-facts">Expires {formatDateTime(entry.expires_at)}</p>
                </div>
              </div>
            )}
          </Rows>
        </Show>
      </PageSection>
    </>
  );
}
