import { createMemo, createSignal } from "solid-js";
import type { Baseline, Breach, ChangedFile, FileDiff, SessionId, TurnId } from "../../bridge/model";
import type { ChangesTarget } from "../../state/open-session";
import { preferences, setPreference } from "../../state/preferences";
import type { LineComments } from "./comments";
import type { UndoRedo } from "./undo";

/** Diffs start folded when there are more files than this, or more changed lines in one file that breaks no rule. */
const OPEN_FILES = 200;
const OPEN_LINES = 1000;

/** Which changes are reviewed. */
export type Source = { session: SessionId; turn: TurnId | null; against?: Baseline };

type Options = {
  source: Source;
  files: () => ChangedFile[];
  breaches: () => Breach[];
  sideBySide: () => boolean;
  /** Set while files and hunks can be undone. */
  undoRedo?: () => UndoRedo | undefined;
  /** Without them the review is only read, and nothing is marked as viewed. */
  comments?: LineComments;
  onPreview?: (path: string, line: number | null) => void;
  /** The file to open at first, and the line of the breach to scroll to. */
  start?: Pick<ChangesTarget, "path" | "line">;
};

/** The state that all files of one review share. */
export type ReviewState = ReturnType<typeof createReviewState>;

export function createReviewState(options: Options) {
  const { source, files, breaches, comments, start } = options;
  const key = `viewed:${source.session}` as const;
  const [toggled, setToggled] = createSignal(new Map(start?.path ? [[start.path, true]] : []));
  /** What "Expand all" or "Collapse all" has chosen. */
  const [all, setAll] = createSignal<boolean>();
  const mark = (file: ChangedFile) => `${file.version} ${file.path}`;
  const viewed = createMemo(() => new Set(comments ? preferences[key] : []));
  const isViewed = (file: ChangedFile) => viewed().has(mark(file));
  const setOpen = (path: string, open: boolean) => setToggled(new Map(toggled()).set(path, open));

  function isOpen(file: ChangedFile): boolean {
    const isShort = files().length <= OPEN_FILES && file.added + file.removed <= OPEN_LINES;
    const hasNotes = () => [...breaches(), ...(comments?.all() ?? [])].some(({ path }) => path === file.path);
    return toggled().get(file.path) ?? all() ?? (!isViewed(file) && (isShort || hasNotes()));
  }

  return {
    ...options,
    /** The diffs seen so far, so that a file that scrolls back in has its height at once. */
    seen: new Map<string, { version: string; diff: FileDiff }>(),
    /** The breach to scroll to, until that has been drawn. */
    reveal: start,
    isOpen,
    setOpen,
    setAllOpen(open: boolean) {
      setToggled(new Map());
      setAll(open);
    },
    /** A file stays viewed until its diff changes. */
    isViewed,
    setViewed(file: ChangedFile, on: boolean) {
      const others = [...viewed()].filter((it) => it !== mark(file));
      setPreference(key, on ? [...others, mark(file)] : others);
      setOpen(file.path, !on);
    },
  };
}
