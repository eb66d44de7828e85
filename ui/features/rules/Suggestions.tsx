import { createMemo, createSignal, For, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Guard, Project, Quote, Suggestion } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { CodeSpans } from "../../kit/CodeSpans";
import { FormCard } from "../../kit/FormCard";
import { pluralize } from "../../kit/format";
import { Rows } from "../../kit/Rows";
import { SegmentedControl } from "../../kit/SegmentedControl";
import { ShowMore } from "../../kit/ShowMore";
import { TextArea } from "../../kit/TextArea";
import { formatDate } from "../../kit/time";
import { createWork } from "../../kit/work";
import { type Form, persistentForm } from "../../state/form";
import { jumpTo } from "../../state/navigation";
import { createQuery } from "../../state/query";
import { sessions } from "../../state/sessions";
import { Fold } from "../../widgets/Fold";
import { GuardChips } from "../../widgets/guards/GuardChip";
import { GuardEditor } from "../../widgets/guards/GuardEditor";
import { filled } from "../../widgets/guards/guards";
import { PastMatchList } from "../../widgets/guards/PastMatchList";
import { TryBox } from "../../widgets/guards/TryBox";
import { PageSection } from "../../widgets/page/PageSection";
import "./suggestions.css";

const SHOWN_AT_FIRST = 5;

/** The guards are JSON. */
type Fields = { text: string; guards: string; scope: "project" | "everywhere" };

/** The rules that Frond has found in what the user keeps saying and denying. */
export function Suggestions() {
  const query = createQuery({
    topics: ["suggestions"],
    params: () => null,
    load: () => ask({ type: "suggestRules" }),
    key: "text",
  });
  const [showsAll, setShowsAll] = createSignal(false);
  const all = () => query.value() ?? [];
  /** Finding them again takes a moment, and a row that was decided on goes at once. */
  const [decided, setDecided] = createSignal<string[]>([]);
  const open = createMemo(() => all().filter(({ text }) => !decided().includes(text)));
  return (
    <>
      <Alert message={query.failure()} />
      <Show when={open().length > 0}>
        <PageSection title="Suggested rules" hint="From what you have said and denied. Found on this computer.">
          <Rows each={showsAll() ? open() : open().slice(0, SHOWN_AT_FIRST)}>
            {(suggestion) => <Row suggestion={suggestion} onDecided={(text) => setDecided([...decided(), text])} />}
          </Rows>
          <Show when={!showsAll() && open().length > SHOWN_AT_FIRST}>
            <ShowMore unlisted={open().length - SHOWN_AT_FIRST} onClick={() => setShowsAll(true)} />
          </Show>
        </PageSection>
      </Show>
    </>
  );
}

function Row(props: { suggestion: Suggestion; onDecided: (text: string) => void }) {
  const { suggestion, onDecided } = props;
  const work = createWork();
  const form = persistentForm<Fields>(`suggestion:${suggestion.quotes[0]?.item}:${suggestion.keys[0]}`);
  const [quoting, setQuoting] = createSignal(false);
  const project = () => sessions[suggestion.quotes[0]?.session ?? ""]?.project;
  const asSuggested = (): Fields => ({
    text: suggestion.text,
    guards: JSON.stringify(suggestion.guards),
    scope: suggestion.project === null ? "everywhere" : "project",
  });

  async function accept({ text, guards, scope }: Fields) {
    const { keys, text: suggested, quotes } = suggestion;
    if (!quotes[0]) return;
    const rule = { text, guards: filled(JSON.parse(guards)), everywhere: scope === "everywhere" };
    await ask({ type: "acceptSuggestion", keys, source: quotes[0].source, ...rule });
    form.close();
    onDecided(suggested);
  }

  async function dismiss() {
    const { keys, text } = suggestion;
    await ask({ type: "dismissSuggestion", keys });
    onDecided(text);
  }

  const Suggested = () => (
    <article class="suggestion" aria-label={suggestion.text}>
      <p dir="auto">
        <CodeSpans text={suggestion.text} />
      </p>
      <div class="actions">
        <Button look="quiet" aria-disabled={work.busy()} onClick={() => work.run(dismiss)}>
          Dismiss
        </Button>
        <Button look="quiet" data-refocus onClick={() => form.open(asSuggested())}>
          Edit
        </Button>
        <Button aria-disabled={work.busy()} onClick={() => work.run(() => accept(asSuggested()))}>
          Accept
        </Button>
      </div>
      <GuardChips guards={suggestion.guards} />
      <Fold
        open={quoting()}
        onToggle={setQuoting}
        summary={`From ${pluralize(suggestion.sessions, "session")} · for ${suggestion.project === null ? "every project" : project()?.name}`}
      >
        <For each={suggestion.quotes}>{(quote) => <QuoteLink quote={quote} />}</For>
      </Fold>
      <Alert message={work.failure()} />
    </article>
  );

  return (
    <Show when={form.fields()} fallback={<Suggested />}>
      {(fields) => <Editor form={form} fields={fields()} project={project()} onSubmit={() => accept(fields())} />}
    </Show>
  );
}

function QuoteLink(props: { quote: Quote }) {
  const session = () => sessions[props.quote.session];
  return (
    <button type="button" class="quote" title="Show it in its session" onClick={() => jumpTo(props.quote)}>
      <Show when={props.quote.denied} fallback={<q dir="auto">{props.quote.text}</q>}>
        <span>
          Denied <code>{props.quote.text}</code>
        </span>
      </Show>
      <span class="hint clipped">
        {formatDate(props.quote.at)} · {session()?.agent} · {session()?.title}
      </span>
    </button>
  );
}

function Editor(props: { form: Form<Fields>; fields: Fields; project?: Project; onSubmit: () => Promise<unknown> }) {
  const guards = createMemo((): Guard[] => JSON.parse(props.fields.guards));
  const { change, close } = props.form;
  return (
    <FormCard label="Edit the suggestion" submit="Accept" onSubmit={props.onSubmit} onCancel={close}>
      <TextArea aria-label="Rule" dir="auto" focused value={props.fields.text} onValue={(text) => change({ text })} />
      <GuardEditor guards={guards()} onChange={(changed) => change({ guards: JSON.stringify(changed) })} />
      <TryBox guards={guards()} />
      <PastMatchList
        guards={guards()}
        project={props.fields.scope === "project" ? (props.project?.key ?? null) : null}
      />
      <div class="suggestion-scope">
        <SegmentedControl<Fields["scope"]>
          compact
          label="Where the rule holds"
          choices={[
            { value: "project", name: `In ${props.project?.name ?? "this project"}` },
            { value: "everywhere", name: "Everywhere" },
          ]}
          value={props.fields.scope}
          onValue={(scope) => change({ scope })}
        />
      </div>
    </FormCard>
  );
}
