import Search from "lucide-solid/icons/search";
import { createEffect, createMemo, createSignal, Index, on, onMount, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import type { SearchFilter } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import type { Command } from "../../kit/commands";
import { arrowStep } from "../../kit/commands";
import { isComposing, shortcutLabel } from "../../kit/keys";
import { TextField } from "../../kit/TextField";
import { setPalette } from "../../state/dialogs";
import { isFiltering } from "../../state/filters";
import { AgentFilter, DateFilter, ProjectFilter } from "../../widgets/Filters";
import { createGlobalSearch, createPromptSearch, type Result } from "./results";
import "./search.css";

const SCOPES = {
  everything: {
    label: "Search",
    hint: "Search sessions, messages, commands, files and rules",
    create: createGlobalSearch,
  },
  prompts: { label: "Your prompts", hint: "Your prompts in this session", create: createPromptSearch },
};

export function Palette(props: { scope: keyof typeof SCOPES; commands: () => Command[] }) {
  const { label, hint, create } = SCOPES[props.scope];
  const [text, setText] = createSignal("");
  const query = createMemo(() => text().trim());
  const [filter, setFilter] = createSignal<SearchFilter>({});
  const { results, loaded, failure } = create(query, props.commands, filter);
  const [position, setPosition] = createSignal(0);
  const active = () => Math.min(position(), results().length - 1);
  /** Set when Enter is pressed before the results have loaded. */
  const [pickWhenLoaded, setPickWhenLoaded] = createSignal(false);
  let dialog!: HTMLDialogElement;

  onMount(() => dialog.showModal());
  createEffect(
    on([query, filter], () => {
      setPosition(0);
      setPickWhenLoaded(false);
    }),
  );
  createEffect(on([pickWhenLoaded, loaded], ([waits, came]) => waits && came && pick(results()[0])));

  /** Closing the element first returns the focus to where it was. */
  function close() {
    dialog.close();
    setPalette(undefined);
  }

  function pick(result: Result | undefined) {
    if (!result) return;
    close();
    result.run();
  }

  function onKeyDown(event: KeyboardEvent) {
    // A filter needs the arrow keys and Enter for itself.
    if (isComposing(event) || (event.target instanceof HTMLSelectElement && event.key !== "Escape")) return;
    const step = arrowStep(event);
    const count = results().length;
    if (step && count > 0) {
      setPosition((active() + step + count) % count);
      dialog.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
    } else if (event.key === "Enter") {
      if (count > 0) pick(results()[active()]);
      else setPickWhenLoaded(true);
    } else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  }

  return (
    <dialog
      ref={dialog}
      class="palette"
      aria-label={label}
      on:keydown={onKeyDown}
      on:click={(event) => event.target === dialog && close()}
      on:cancel={close}
    >
      <header>
        <Search />
        <TextField
          role="combobox"
          aria-label={label}
          aria-expanded="true"
          aria-controls="palette-results"
          aria-activedescendant={active() < 0 ? undefined : `palette-${active()}`}
          placeholder={hint}
          spellcheck={false}
          value={text()}
          onValue={setText}
        />
      </header>
      <Show when={props.scope === "everything"}>
        <div class="filters">
          <ProjectFilter filter={filter()} onFilter={setFilter} />
          <AgentFilter filter={filter()} onFilter={setFilter} />
          <DateFilter filter={filter()} onFilter={setFilter} />
        </div>
      </Show>
      <div id="palette-results" role="listbox" aria-label="Results" aria-busy={!loaded()}>
        <Index each={results()}>
          {(result, index) => (
            <>
              <Show when={result().group !== results()[index - 1]?.group}>
                <div class="label" aria-hidden="true">
                  {result().group}
                </div>
              </Show>
              <button
                type="button"
                role="option"
                id={`palette-${index}`}
                tabIndex={-1}
                aria-selected={index === active()}
                onPointerMove={(event) => (event.movementX || event.movementY) && setPosition(index)}
                onClick={() => pick(result())}
              >
                <Dynamic component={result().Icon} />
                <ResultText result={result()} />
              </button>
            </>
          )}
        </Index>
      </div>
      <Alert message={failure()} />
      <Show when={loaded() && results().length === 0 && !failure()}>
        <p role="status">
          Nothing matches. Try {isFiltering(filter()) ? "it without the filters" : "fewer or shorter words"}.
        </p>
      </Show>
    </dialog>
  );
}

function ResultText(props: { result: Result }) {
  return (
    <>
      <span class="clipped">
        {props.result.name}
        <Show when={props.result.snippet}>
          {(snippet) => (
            <span class="snippet clipped">
              {snippet().before}
              <mark>{snippet().matched}</mark>
              {snippet().after}
            </span>
          )}
        </Show>
      </span>
      <span class="shortcut clipped">
        {props.result.shortcut ? shortcutLabel(props.result.shortcut) : props.result.note}
      </span>
    </>
  );
}
