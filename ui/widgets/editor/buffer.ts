import { batch, createSignal } from "solid-js";
import { ask, hasCode } from "../../bridge/engine";
import type { Document, ItemId, ProjectId } from "../../bridge/model";
import { messageOf } from "../../kit/failure";
import { preferences, setPreference } from "../../state/preferences";

export type Buffer = ReturnType<typeof createBuffer>;

/** A document with the user's edits. Until they are saved they are kept as a preference, and so survive a restart. */
export function createBuffer(project: ProjectId, card: ItemId | undefined, opened: Document) {
  const key = opened.key;
  const unsaved = `unsaved:${project}:${key.kind}:${key.name}` as const;
  const aside = `setAside:${project}:${key.kind}:${key.name}` as const;
  /** The version that was last seen on disk. */
  const [saved, setSaved] = createSignal(opened);
  const [deleted, setDeleted] = createSignal(false);
  /** Whether an outside change has replaced the text on screen. */
  const [reloaded, setReloaded] = createSignal(false);
  const [readFailure, setReadFailure] = createSignal<string>();

  const text = () => preferences[unsaved]?.text ?? saved().text;
  const dirty = () => text() !== saved().text;
  /** The hash of the version that the current edits started from. */
  const base = () => (dirty() && preferences[unsaved]?.base) || saved().hash;
  const conflict = () => !deleted() && base() !== saved().hash;

  function edit(next: string, from = base()) {
    setPreference(unsaved, next === saved().text ? undefined : { text: next, base: from });
    setReloaded(false);
  }

  // Stored edits that equal the file must be dropped, or its next change would look like a conflict.
  const dropSavedEdits = () => dirty() || setPreference(unsaved, undefined);
  dropSavedEdits();

  async function read() {
    try {
      const found = await ask({ type: "readDocument", project, key });
      batch(() => {
        if (!dirty() && found.text !== text()) setReloaded(true);
        setSaved(found);
        setDeleted(false);
        setReadFailure(undefined);
        dropSavedEdits();
      });
    } catch (failure) {
      setDeleted(hasCode(failure, "missing"));
      setReadFailure(deleted() ? undefined : messageOf(failure));
    }
  }

  async function write(over: string | null) {
    const sent = text();
    const written = await ask({ type: "saveDocument", project, key, text: sent, base: over });
    const typedSince = text() === sent ? written.text : text();
    batch(() => {
      setSaved(written);
      setDeleted(false);
      edit(typedSince, written.hash);
    });
    return written;
  }

  /** Reads and writes run one at a time, so that a read never mistakes the editor's own save for an outside change. */
  let previous: Promise<unknown> = Promise.resolve();
  function enqueue<Value>(job: () => Promise<Value>): Promise<Value> {
    const result = previous.then(job, job);
    previous = result;
    return result;
  }

  /** Runs `job`. Returns false if the file changed or was deleted, which the user must resolve first. */
  const attempt = (job: () => Promise<unknown>) =>
    enqueue(async () => {
      try {
        await job();
        return true;
      } catch (failure) {
        if (!hasCode(failure, "conflict") && !hasCode(failure, "missing")) throw failure;
        await read();
        if (conflict() || deleted()) return false;
        throw failure;
      }
    });

  /** Runs `job` on the version that is on screen now, which is saved first if it has edits. */
  function decide(job: (seen: Document) => Promise<unknown>) {
    const seen = saved();
    return attempt(async () => job(dirty() ? await write(base()) : seen));
  }

  let refreshQueued = false;
  function refresh() {
    if (refreshQueued) return;
    refreshQueued = true;
    void enqueue(() => {
      refreshQueued = false;
      return read();
    });
  }

  return {
    project,
    card,
    key,
    saved,
    text,
    dirty,
    conflict,
    deleted,
    reloaded,
    readFailure,
    edit: (next: string) => edit(next),
    discardEdits: () => setPreference(unsaved, undefined),
    refresh,
    attempt,
    decide,
    save: () => decide(async () => {}),
    /** Writes the text on screen over the other version, or in place of the deleted file. */
    keepMine() {
      const over = deleted() ? null : saved().hash;
      if (over) setPreference(aside, saved().text);
      return attempt(() => write(over));
    },
    takeTheirs() {
      setPreference(aside, text());
      setPreference(unsaved, undefined);
    },
    /** The version that the user did not choose in a conflict. It is kept until they discard it. */
    setAside: () => preferences[aside],
    dropSetAside: () => setPreference(aside, undefined),
    /** Puts the version that was set aside on screen, unsaved, and sets the present one aside. */
    swapSetAside() {
      const other = preferences[aside];
      if (other === undefined) return;
      setPreference(aside, text());
      edit(other);
    },
    /** Runs a job that changes the file for the user, so that the result is not announced as an outside change. */
    rewrite: (job: () => Promise<unknown>) =>
      attempt(async () => {
        await job();
        await read();
        setReloaded(false);
      }),
  };
}
