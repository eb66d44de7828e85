import ChevronsDown from "lucide-solid/icons/chevrons-down";
import ChevronsUp from "lucide-solid/icons/chevrons-up";
import { createEffect, createMemo, createSignal, For, Index, type JSX, on, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Breach, ChangedFile, FileDiff, LineComment } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { IconButton } from "../../kit/Button";
import { messageOf } from "../../kit/failure";
import { returnFocusOnRemoval } from "../../kit/focus";
import { pluralize } from "../../kit/format";
import { onChanged } from "../../state/query";
import { BreachNote } from "./Breaches";
import { DiffLines } from "./DiffLines";
import { InlineComments } from "./InlineComments";
import { anchorOf, type Gap, gapBefore, holds, linesIn, linesOf } from "./lines";
import { UndoneMark } from "./marks";
import type { ReviewState } from "./state";
import { RestoreButton } from "./undo";

const EXPAND_BY = 20;

/** Loads the diff when mounted, so only open files that are on screen cost a request. */
export function FileDiffView({ file, state }: { file: ChangedFile; state: ReviewState }) {
  const { path } = file;
  const version = createMemo(() => `${file.version} ${file.undone}`);
  const [diff, setDiff] = createSignal(state.seen.get(path)?.diff);
  const [failure, setFailure] = createSignal<string>();
  let requests = 0;

  async function load() {
    const [request, asked] = [++requests, version()];
    const loaded = await ask({ type: "fileDiff", ...state.source, path }).catch(
      (cause) => void setFailure(messageOf(cause)),
    );
    if (!loaded || request !== requests) return;
    state.seen.set(path, { version: asked, diff: loaded });
    setFailure(undefined);
    setDiff(loaded);
  }
  // Undoing one more hunk changes nothing in the list of files.
  const isPartlyUndone = () => file.undone === "part";
  createEffect(on(version, (now) => (now !== state.seen.get(path)?.version || isPartlyUndone()) && load()));
  onChanged(["changes"], () => isPartlyUndone() && load());

  return (
    <div class="hunks" aria-busy={!diff() && !failure()}>
      <Alert message={failure()} />
      <Show when={diff()}>{(loaded) => <Hunks file={file} diff={loaded()} state={state} />}</Show>
    </div>
  );
}

function Hunks(props: { file: ChangedFile; diff: FileDiff; state: ReviewState }) {
  const { file, state } = props;
  const { path } = file;
  const lines = createMemo(() => props.diff.hunks.map(linesOf));
  /** A single hunk needs no Undo button, because the file's button does the same. */
  const hasSeveral = () => props.diff.hunks.length > 1;
  const breaches = createMemo(() => state.breaches().filter((breach) => breach.path === path));
  /** Those of the file as a whole, and of lines that a long diff leaves out. */
  const withoutLine = () => breaches().filter(({ line }) => !props.diff.hunks.some((hunk) => holds(hunk, line)));
  const [expanded, setExpanded] = createSignal<Record<number, [top: number, bottom: number]>>({});
  const gap = (index: number) =>
    file.kind === "deleted" ? { first: 1, count: 0, shift: 0 } : gapBefore(props.diff, index);

  createEffect(
    on(lines, (hunks) =>
      state.comments?.follow(
        path,
        hunks.flat().map((line) => anchorOf(path, line)),
      ),
    ),
  );

  function isApart({ path: its, line, removed, code }: LineComment): boolean {
    const isExpanded = (index: number) => {
      const [{ first, count }, [top, bottom] = [0, 0]] = [gap(index), expanded()[index]];
      return line >= first && line < first + count && (line < first + top || line >= first + count - bottom);
    };
    const inHunk = () =>
      lines().some((hunk) =>
        hunk.some((it) => (it.after ?? it.before) === line && (it.kind === "removed") === removed && it.text === code),
      );
    const inGap = () =>
      !removed && props.diff.text[line - 1] === code && Object.keys(expanded()).map(Number).some(isExpanded);
    return its === path && !inHunk() && !inGap();
  }

  const Context = (own: { index: number; children?: JSX.Element }) => (
    <GapView
      {...props}
      gap={gap(own.index)}
      index={own.index}
      shown={expanded()[own.index] ?? [0, 0]}
      onShow={(shown) => setExpanded({ ...expanded(), [own.index]: shown })}
    >
      {own.children}
    </GapView>
  );

  return (
    <>
      <FileBreaches breaches={withoutLine()} state={state} apart />
      <Show when={state.comments}>{(comments) => <InlineComments comments={comments()} isHere={isApart} apart />}</Show>
      <Images images={props.diff.images} />
      <Index each={props.diff.hunks}>
        {(hunk, index) => (
          <>
            <Context index={index}>
              <Show when={hasSeveral() && state.undoRedo?.()}>
                {(undoRedo) => (
                  <Show when={!hunk().undone} fallback={<UndoneMark extent="all" />}>
                    <RestoreButton
                      aria-label={`Undo hunk ${index + 1}`}
                      undoRedo={undoRedo()}
                      onPress={() => undoRedo().undo(path, index)}
                    >
                      Undo hunk
                    </RestoreButton>
                  </Show>
                )}
              </Show>
            </Context>
            <div class="hunk" classList={{ undone: hunk().undone }}>
              <DiffLines
                path={path}
                text={props.diff.text}
                state={state}
                lines={lines()[index] ?? []}
                oneSided={file.kind === "created" || file.kind === "deleted"}
                under={(line) => (
                  <Show when={breaches().some((breach) => breach.line === line)}>
                    <FileBreaches
                      breaches={breaches().filter((breach) => breach.line === line)}
                      state={state}
                      hunk={hasSeveral() ? index : undefined}
                    />
                  </Show>
                )}
              />
            </div>
          </>
        )}
      </Index>
      <Context index={props.diff.hunks.length} />
      <Show when={props.diff.remark}>{(remark) => <p class="hint">{remark()}</p>}</Show>
    </>
  );
}

/** `shown` is how many of its lines are expanded at its top and at its bottom. */
function GapView(props: {
  file: ChangedFile;
  diff: FileDiff;
  state: ReviewState;
  gap: Gap;
  index: number;
  shown: [number, number];
  onShow: (shown: [number, number]) => void;
  children: JSX.Element;
}) {
  const [top, bottom] = [
    createMemo(() => Math.min(props.shown[0], props.gap.count)),
    createMemo(() => Math.min(props.shown[1], props.gap.count - props.shown[0])),
  ];
  const hidden = () => props.gap.count - top() - Math.max(0, bottom());
  const canExpand = () => props.diff.text.length > 0;
  const part = (from: () => number, to: () => number) => (
    <DiffLines
      path={props.file.path}
      text={props.diff.text}
      state={props.state}
      lines={linesIn(props.gap, props.diff.text, from(), to())}
    />
  );
  return (
    <>
      {part(() => 0, top)}
      <div class="hunk-head hint">
        <Show when={canExpand() && hidden() > EXPAND_BY}>
          <Show when={props.index > 0}>
            <IconButton
              ref={returnFocusOnRemoval}
              label={`Show ${EXPAND_BY} lines below`}
              onClick={() => props.onShow([top() + EXPAND_BY, bottom()])}
            >
              <ChevronsDown />
            </IconButton>
          </Show>
          <Show when={props.index < props.diff.hunks.length}>
            <IconButton
              ref={returnFocusOnRemoval}
              label={`Show ${EXPAND_BY} lines above`}
              onClick={() => props.onShow([top(), bottom() + EXPAND_BY])}
            >
              <ChevronsUp />
            </IconButton>
          </Show>
        </Show>
        <Show when={hidden() > 0}>
          <button
            ref={returnFocusOnRemoval}
            type="button"
            class="unchanged"
            disabled={!canExpand()}
            onClick={() => props.onShow([top() + hidden(), bottom()])}
          >
            {canExpand() && "Show "}
            {pluralize(hidden(), "unchanged line")}
          </button>
        </Show>
        {props.children}
      </div>
      {part(
        () => props.gap.count - bottom(),
        () => props.gap.count,
      )}
    </>
  );
}

function Images(props: { images: FileDiff["images"] }) {
  const shown = () =>
    ["Before", "After"].map((name, side) => ({ name, source: props.images[side] })).filter((it) => it.source);
  return (
    <Show when={shown().length > 0}>
      <div class="image-diff">
        <For each={shown()}>
          {({ name, source }) => (
            <figure>
              <figcaption class="hint">{name}</figcaption>
              <img src={source ?? undefined} alt={name} />
            </figure>
          )}
        </For>
      </div>
    </Show>
  );
}

/** Their Undo takes back `hunk`, or else the whole file. */
function FileBreaches(props: { breaches: Breach[]; state: ReviewState; hunk?: number; apart?: boolean }) {
  const { state } = props;
  const [turn, undoRedo] = [state.source.turn, state.undoRedo?.()];
  if (!turn || !undoRedo) return null;

  function revealIfWanted(note: HTMLElement, { path, line }: Breach) {
    if (!line || path !== state.reveal?.path || line !== state.reveal.line) return;
    state.reveal = undefined;
    // The list makes room for a grown file only after it has measured it.
    requestAnimationFrame(() => requestAnimationFrame(() => note.scrollIntoView({ block: "center" })));
  }

  return (
    <Index each={props.breaches}>
      {(breach) => (
        <div ref={(note) => revealIfWanted(note, breach())}>
          <BreachNote
            turn={turn}
            breach={breach()}
            apart={props.apart && breach().line !== null}
            undo={
              <RestoreButton undoRedo={undoRedo} onPress={() => undoRedo.undo(breach().path, props.hunk)}>
                {props.hunk === undefined ? "Undo file" : "Undo hunk"}
              </RestoreButton>
            }
          />
        </div>
      )}
    </Index>
  );
}
