import { batch, createSignal } from "solid-js";
import { ask, hasCode } from "../../bridge/engine";
import type { Document, ItemId, ProjectId } from "../../bridge/model";
import { messageOf } from "../../kit/failure";
import { prefer, preferences } from "../../state/preferences";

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
  /** The version that the text on screen descends from. */
  const base = () => (dirty() && preferences[unsaved]?.base) || saved().hash;
  const conflict = () => !deleted() && base() !== saved().hash;

  function edit(next: string, from = base()) {
    prefer(unsaved, next === saved().text ? undefined : { text: next, base: from });
    setReloaded(false);
  }

  // Edits that the disk has caught up with would come back as a conflict at its next change.
  const forgetSpentEdits = () => dirty() || prefer(unsaved, undefined);
  forgetSpentEdits();

  async function read() {
    try {
      const found = await ask({ type: "readDocument", project, key });
      batch(() => {
        if (!dirty() && found.text !== text()) setReloaded(true);
        setSaved(found);
        setDeleted(false);
        setReadFailure(undefined);
        forgetSpentEdits();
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

  /** Reads and writes take turns, so that a read never meets the editor's own save as an outside change. */
  let previous: Promise<unknown> = Promise.resolve();
  function inTurn<Value>(job: () => Promise<Value>): Promise<Value> {
    const result = previous.then(job, job);
    previous = result;
    return result;
  }

  /** Says whether the job was done. It was not if the user has to choose between two versions first. */
  const attempt = (job: () => Promise<unknown>) =>
    inTurn(async () => {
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

  let readIsDue = false;
  function refresh() {
    if (readIsDue) return;
    readIsDue = true;
    void inTurn(() => {
      readIsDue = false;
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
    discardEdits: () => prefer(unsaved, undefined),
    refresh,
    attempt,
    decide,
    save: () => decide(async () => {}),
    /** Writes the text on screen over the other version, or in place of the deleted file. */
    keepMine() {
      const over = deleted() ? null : saved().hash;
      if (over) prefer(aside, saved().text);
      return attempt(() => write(over));
    },
    takeTheirs() {
      prefer(aside, text());
      prefer(unsaved, undefined);
    },
    /** The version that lost a conflict. It is kept until the user lets it go. */
    setAside: () => preferences[aside],
    dropSetAside: () => prefer(aside, undefined),
    /** Puts the version that was set aside on screen, unsaved, and sets the present one aside. */
    swapSetAside() {
      const other = preferences[aside];
      if (other === undefined) return;
      prefer(aside, text());
      edit(other);
    },
    /** Runs a job that changes the file at the user's wish, so its result is no outside change. */
    rewrite: (job: () => Promise<unknown>) =>
      attempt(async () => {
        await job();
        await read();
        setReloaded(false);
      }),
  };
}
