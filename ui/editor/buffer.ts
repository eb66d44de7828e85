import { batch, createSignal } from "solid-js";
import { prefer, preferences } from "../app/preferences";
import { ask } from "../bridge/engine";
import type { Document, ItemId, ProjectId } from "../bridge/model";
import { hasCode } from "../kit/failure";

export type Buffer = ReturnType<typeof createBuffer>;

/** A document with the user's edits. Until they are saved they are kept as a preference, and so survive a restart. */
export function createBuffer(project: ProjectId, card: ItemId | undefined, opened: Document) {
  const key = opened.key;
  const unsaved = `unsaved:${project}:${key.kind}:${key.name}` as const;
  const [saved, setSaved] = createSignal(opened);
  const text = () => preferences[unsaved]?.text ?? saved().text;
  const dirty = () => text() !== saved().text;

  /** What the disk holds in place of the version that the user was working on. */
  const [conflict, setConflict] = createSignal<Document | "deleted" | undefined>(
    dirty() && preferences[unsaved]?.base !== opened.hash ? opened : undefined,
  );

  function edit(next: string) {
    // While a conflict is open the edits still descend from the older version.
    const base = (conflict() && preferences[unsaved]?.base) || saved().hash;
    prefer(unsaved, next === saved().text ? undefined : { text: next, base });
  }

  function adopt(document: Document, edited: string) {
    batch(() => {
      setConflict(undefined);
      setSaved(document);
      edit(edited);
    });
  }

  async function write(base: string | null) {
    const sent = text();
    const document = await ask({ type: "saveDocument", project, key, text: sent, base });
    adopt(document, text() === sent ? document.text : text());
    return document;
  }

  /** Says whether the job was done. If the file changed under it, the user is shown both versions. */
  async function unlessChanged(job: () => Promise<unknown>): Promise<boolean> {
    try {
      await job();
      return true;
    } catch (failure) {
      if (!hasCode(failure, "conflict") && !hasCode(failure, "missing")) throw failure;
    }
    try {
      setConflict(await ask({ type: "readDocument", project, key }));
    } catch (failure) {
      if (!hasCode(failure, "missing")) throw failure;
      setConflict("deleted");
    }
    return false;
  }

  return {
    card,
    saved,
    text,
    dirty,
    conflict,
    edit,
    discardEdits: () => prefer(unsaved, undefined),
    save: async () => !conflict() && (!dirty() || unlessChanged(() => write(saved().hash))),
    /** Approves the plan or accepts the entry, in the version that is on screen. */
    confirm: () =>
      unlessChanged(async () => {
        const { hash } = dirty() ? await write(saved().hash) : saved();
        if (card) await ask({ type: key.kind === "plan" ? "approvePlan" : "acceptEntry", card, hash });
        else await ask({ type: "acceptEntries", project, versions: [{ name: key.name, hash }] });
      }),
    keepMine: (theirs: Document | "deleted") => unlessChanged(() => write(theirs === "deleted" ? null : theirs.hash)),
    takeTheirs: (theirs: Document) => adopt(theirs, theirs.text),
  };
}
