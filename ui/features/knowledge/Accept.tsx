import { createSignal, For, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { EntryRow, EntryVersion, ProjectId } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { makeKeyboardScrollable } from "../../kit/focus";
import { formatNumber, pluralize } from "../../kit/format";
import { createWork } from "../../kit/work";

type Candidate = EntryVersion & { secrets: string[] };

export const secretsWarning = ({ secrets }: { secrets: string[] }) =>
  `It seems to hold a secret (${secrets.join(", ")}).`;

/** Accepts versions of entries. `Question` asks first if some were not on screen, or one may contain a secret. */
export function createAcceptance(project: ProjectId, work: ReturnType<typeof createWork>) {
  const [asked, setAsked] = createSignal<Candidate[]>();
  const dismiss = () => setAsked(undefined);
  const withSecrets = (candidates: Candidate[]) => candidates.filter(({ secrets }) => secrets.length > 0);
  const send = (candidates: Candidate[]) =>
    ask({ type: "acceptEntries", project, versions: candidates.map(({ name, hash }) => ({ name, hash })) });

  async function accept(candidates: Candidate[], seen = true) {
    if (seen && withSecrets(candidates).length === 0) await send(candidates);
    else setAsked(candidates);
  }

  function confirm(candidates: Candidate[]) {
    dismiss();
    void work.run(() => send(candidates));
  }

  const Question = () => (
    <Show when={asked()} keyed>
      {(candidates) => (
        <Dialog
          title={`Accept ${pluralize(candidates.length, "entry", "entries")}?`}
          text="What you accept is sent to the agents of later sessions, and so to their providers."
          detail={
            <div class="accepted-entries" ref={makeKeyboardScrollable}>
              <For each={withSecrets(candidates)}>
                {(candidate) => <Alert message={`${candidate.name}: ${secretsWarning(candidate)}`} />}
              </For>
              <Show when={candidates.length > 1}>
                <pre>{candidates.map(({ name }) => name).join("\n")}</pre>
              </Show>
            </div>
          }
          onDismiss={dismiss}
        >
          <Button onClick={dismiss}>Cancel</Button>
          <Button look="primary" onClick={() => confirm(candidates)}>
            {withSecrets(candidates).length > 0 ? "Accept anyway" : "Accept"}
          </Button>
        </Dialog>
      )}
    </Show>
  );

  return { accept, Question };
}

/** Accepts all `total` waiting entries that match `search`, including those that are not `listed` on the page. */
export function AcceptAll(props: { project: ProjectId; search: string; listed: EntryRow[]; total: number }) {
  const { project } = props;
  const work = createWork();
  const acceptance = createAcceptance(project, work);

  async function acceptAll() {
    const seen = props.listed.length === props.total;
    const rows = seen
      ? props.listed
      : (await ask({ type: "listKnowledge", project, search: props.search, status: "waiting", limit: props.total }))
          .entries;
    await acceptance.accept(
      rows.flatMap(({ name, hash, secrets }) => (hash ? [{ name, hash, secrets: [...secrets] }] : [])),
      seen,
    );
  }

  return (
    <>
      <Show when={props.listed.length > 1}>
        <Button look="primary" aria-disabled={work.busy()} onClick={() => work.run(acceptAll)}>
          Accept all {formatNumber(props.total)}
        </Button>
      </Show>
      <Alert message={work.failure()} />
      <acceptance.Question />
    </>
  );
}
