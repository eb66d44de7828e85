import Plus from "lucide-solid/icons/plus";
import { createEffect, createSignal, createUniqueId, For, type JSX, on, Show } from "solid-js";
import type { AgentReport, Attachment, SessionId } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button, IconButton } from "../../kit/Button";
import { hasTouchScreen, isComposing, isShortcut, shortcutLabel } from "../../kit/keys";
import { onDocument } from "../../kit/listen";
import { TextArea } from "../../kit/TextArea";
import { createFailure } from "../../kit/work";
import { draftOf, type Message } from "../../state/draft";
import { onReconnect } from "../../state/query";
import { Attachments } from "./Attachments";
import { attach, carriesFiles, clipboardImages, droppedPaths, filesOf } from "./files";
import { createHistory } from "./history";
import { Options } from "./Options";
import { SuggestionList } from "./SuggestionList";
import { createSuggestions, mention, type Suggestion } from "./suggestions";
import { UsageText } from "./UsageText";
import "./composer.css";

/** During a turn, a message waits for its end, interrupts it, or joins it. */
export type Timing = "queue" | "now" | "steer";

export function Composer(props: {
  /** The key under which the unsent message is stored. */
  draft: SessionId | "new";
  agent: string;
  /** Where mentioned files are looked for. */
  dir?: string;
  /** The agent's options, commands and usage, once it has reported them. */
  offer?: { session: SessionId; report: AgentReport };
  /** Whether a message would wait for a running turn. */
  queues?: boolean;
  onType?: () => void;
  /** Whether it could join that turn instead. */
  steers?: boolean;
  /** Set if the draft can be tried with several agents. */
  onTry?: () => void;
  onSend: (message: Message, timing: Timing) => Promise<unknown>;
  /** Controls that sit beside Send. */
  children?: JSX.Element;
}) {
  const draft = draftOf(props.draft);
  const history = createHistory(props.draft);
  const suggestions = createSuggestions({
    get dir() {
      return props.dir;
    },
    get commands() {
      return props.offer?.report.commands ?? [];
    },
  });
  const suggesting = () => suggestions.list().length > 0;
  const { failure, fail, clear } = createFailure();
  const [attaching, setAttaching] = createSignal<Promise<void>>();
  const listId = createUniqueId();
  let area!: HTMLTextAreaElement;
  let picker!: HTMLInputElement;

  // Leave the history when another view changes the draft, or the change would be hidden.
  createEffect(on(draft.text, history.leave));

  const isEmpty = () => draft.isEmpty() && !history.browsing();
  const beforeCaret = () => area.value.slice(0, area.selectionStart);

  onReconnect(clear);

  function placeholder(): string {
    if (hasTouchScreen()) return props.queues ? "Queue a message" : `Message ${props.agent}`;
    return props.queues
      ? `Enter queues a message, ${shortcutLabel("Enter")} sends it now`
      : `Message ${props.agent}. @ for files, / for commands`;
  }

  function type(text: string) {
    history.write(text);
    suggestions.follow(beforeCaret());
    props.onType?.();
  }

  async function send(timing: Timing) {
    if (attaching()) {
      await attaching();
      if (failure()) return;
    }
    if (isEmpty()) return;
    history.write(history.text());
    const message = draft.take();
    history.restoreDraft();
    suggestions.close();
    clear();
    await draft.guard(message, () => props.onSend(message, timing)).catch(fail);
  }

  /** Goes through the browser's own editing, so that Undo takes it back. */
  function insert(text: string) {
    area.focus();
    document.execCommand("insertText", false, text);
  }

  function pick(suggestion: Suggestion | undefined) {
    const token = suggestions.token();
    if (!suggestion || !token) return;
    area.setSelectionRange(token.start, area.selectionEnd);
    insert(`${suggestion.insert} `);
  }

  /** This and `handleHistoryKey` return whether they handled the key. */
  function handleSuggestionKey({ key }: KeyboardEvent): boolean {
    const active = () => suggestions.list()[suggestions.active()];
    if (key === "Enter" && active()?.insert === area.value && !active()?.hint) return false;
    if (key === "ArrowDown" || key === "ArrowUp") suggestions.move(key === "ArrowDown" ? 1 : -1);
    else if (key === "Escape") suggestions.close();
    else if (key !== "Enter" && key !== "Tab") return false;
    else if (suggestions.pending()) void suggestions.pending()?.then(() => suggestions.pending() ?? pick(active()));
    else pick(active());
    return true;
  }

  function handleHistoryKey({ key }: KeyboardEvent): boolean {
    const caretAtEnd = history.browsing() && area.selectionStart === area.value.length;
    if (key === "ArrowUp" && (caretAtEnd || area.selectionEnd === 0)) void history.earlier();
    else if (key === "ArrowDown" && caretAtEnd) history.later();
    else if (key === "Escape" && history.browsing()) history.leave();
    else return false;
    return true;
  }

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event) || event.shiftKey) return;
    const plain = !event.ctrlKey && !event.metaKey && !event.altKey;
    if (plain && ((suggesting() && handleSuggestionKey(event)) || handleHistoryKey(event)))
      return event.preventDefault();
    // A phone has no Shift+Enter for a new line, and its Send button is under the thumb.
    if (event.key !== "Enter" || (plain && hasTouchScreen())) return;
    event.preventDefault();
    void send(isShortcut(event, "enter") ? "now" : event.altKey && props.steers ? "steer" : "queue");
  }

  /** Files are added in order, and a message that is sent meanwhile waits for them. */
  function add(files: File[] | Promise<File[]>) {
    clear();
    const append = (file: Attachment) => draft.setAttachments([...draft.attachments(), file]);
    const job = Promise.all([files, attaching()])
      .then(async ([found]) => {
        for (const file of found) await attach(file).then(append, fail);
      }, fail)
      .finally(() => attaching() === job && setAttaching(undefined));
    setAttaching(job);
    area.focus();
  }

  function paste(event: ClipboardEvent) {
    const files = event.clipboardData ? filesOf(event.clipboardData) : [];
    if (files.length === 0 && event.clipboardData?.getData("text/plain")) return;
    event.preventDefault();
    add(files.length > 0 ? files : clipboardImages());
  }

  onDocument("drop", (event) => {
    if (!event.dataTransfer) return;
    const [files, paths] = [filesOf(event.dataTransfer), droppedPaths(event.dataTransfer)];
    if (carriesFiles(event) || files.length > 0 || paths.length > 0) event.preventDefault();
    if (files.length > 0) add(files);
    else if (paths.length > 0) insert(` ${paths.map(mention).join(" ")} `);
  });

  function remove(file: Attachment) {
    draft.setAttachments(draft.attachments().filter(({ id }) => id !== file.id));
    area.focus();
  }

  return (
    <div class="composer">
      <Show when={suggesting()}>
        <SuggestionList id={listId} suggestions={suggestions} onPick={pick} />
      </Show>
      <Attachments files={draft.attachments()} onRemove={remove} />
      <For each={draft.unconfirmed()}>
        {({ text }) => (
          <p class="unconfirmed hint clipped" role="status" title={text}>
            Sending… {text}
          </p>
        )}
      </For>
      <TextArea
        ref={(element) => {
          area = element;
        }}
        aria-label="Message"
        aria-autocomplete="list"
        aria-controls={suggesting() ? listId : undefined}
        aria-activedescendant={suggesting() ? `${listId}-${suggestions.active()}` : undefined}
        placeholder={placeholder()}
        focused={!hasTouchScreen()}
        value={history.text()}
        onValue={type}
        onKeyDown={onKeyDown}
        onKeyUp={() => suggestions.token() && suggestions.follow(beforeCaret())}
        onClick={suggestions.close}
        onBlur={suggestions.close}
        onPaste={paste}
      />
      <Show when={history.stashedDraft()}>
        <p class="stashed-draft hint">
          Your draft returns once this is sent.
          <Button look="quiet" onMouseDown={keepFocus} onClick={history.restoreDraft}>
            Bring it back now
          </Button>
        </p>
      </Show>
      <Alert message={failure()} />
      <footer>
        <div class="choices">
          <IconButton label="Attach files" onClick={() => picker.click()}>
            <Plus />
          </IconButton>
          <input
            ref={picker}
            type="file"
            multiple
            hidden
            onChange={() => {
              add([...(picker.files ?? [])]);
              picker.value = "";
            }}
          />
          <Show when={props.offer}>
            {(offer) => <Options session={offer().session} options={offer().report.options} />}
          </Show>
        </div>
        <div class="actions">
          <Show when={props.offer?.report.usage}>{(usage) => <UsageText usage={usage()} />}</Show>
          <Show when={props.onTry && !draft.isEmpty()}>
            <Button
              look="quiet"
              title="Give this message to several agents, and keep the best work"
              onClick={() => props.onTry?.()}
            >
              Try with…
            </Button>
          </Show>
          <Show when={props.steers && !isEmpty()}>
            <Button
              look="quiet"
              title="The agent reads it without stopping (Alt Enter)"
              onMouseDown={keepFocus}
              onClick={() => send("steer")}
            >
              Add to this turn
            </Button>
          </Show>
          {props.children}
          <Button look="primary" aria-disabled={isEmpty()} onMouseDown={keepFocus} onClick={() => send("queue")}>
            Send
          </Button>
        </div>
      </footer>
    </div>
  );
}

/** Keeps the focus in the text area when a button is clicked. */
const keepFocus = (event: MouseEvent) => event.preventDefault();
