import { createStore } from "solid-js/store";
import { ask, hasCode } from "../bridge/engine";
import type { Attachment, Comment, LineComment, SearchFilter, SessionId } from "../bridge/model";
import { isHosted } from "../bridge/place";
import { SECOND } from "../kit/time";
import { deviceStore } from "./device";
import { showError } from "./errors";

export type Theme = "light" | "dark" | "system";

export type Preferences = {
  theme?: Theme;
  zoom?: number;
  railCollapsed?: boolean;
  /** Turns and corrections are recorded unless this is false. */
  observing?: boolean;
  /** The editor's share of the room that it has with the chat. */
  editorShare?: number;
  sideBySide?: boolean;
  lastSession?: SessionId;
  lastAgent?: string;
  /** The offer to import the agents' own sessions has been answered. */
  importOffered?: boolean;
  /** Over SSH, the user has read that the other machine's rules hold. */
  knowsWhoseRules?: boolean;
  /** The project and the agent whose sessions the sidebar lists. */
  sidebarFilter?: SearchFilter;
  [draft: `draft:${string}`]: string | undefined;
  /** The version of a document that lost a conflict. */
  [setAside: `setAside:${string}`]: string | undefined;
  /** The files that go with a draft. */
  [attachments: `attachments:${string}`]: Attachment[] | undefined;
  /** The set-up command for new worktrees of a project. */
  [setup: `setup:${string}`]: string | undefined;
  /** The ignored files that new worktrees of a project get. */
  [copied: `copied:${string}`]: string[] | undefined;
  /** The version and the path of each diff that the user has marked as viewed. */
  [viewed: `viewed:${string}`]: string[] | undefined;
  /** What is typed into a form that is still open. */
  [form: `form:${string}`]: Record<string, string> | undefined;
  /** Edits that are not on disk yet, with the hash of the version that they started from. */
  [unsaved: `unsaved:${string}`]: { text: string; base: string } | undefined;
  /** Comments on a plan that are not sent yet. */
  [comments: `comments:${string}`]: Comment[] | undefined;
  /** Comments on a session's changes that are not sent yet. */
  [lineComments: `lineComments:${string}`]: LineComment[] | undefined;
};

const [preferences, setPreferences] = createStore<Preferences>({});

export { preferences };

/** These suit one screen, so a client of another process keeps them itself. */
const OF_DEVICE: ReadonlySet<string> = new Set([
  "theme",
  "zoom",
  "railCollapsed",
  "editorShare",
  "sideBySide",
  "lastSession",
  "sidebarFilter",
  "knowsWhoseRules",
]);
const ofDevice = deviceStore<unknown>("preferences");
/** What the engine does not have yet, in case the page is closed while it is not connected. */
const unsaved = deviceStore<{ value: unknown; base?: string }>("unsaved");
const isOfDevice = (key: string) => !isHosted() && OF_DEVICE.has(key);
/** Counts the writes that the engine has confirmed. A key whose write is still to come is saved at infinity. */
let clock = 0;
const savedAt = new Map<string, number>();

type DraftKey = `draft:${string}`;
const isDraft = (key: string): key is DraftKey => key.startsWith("draft:");
/** What each draft was in the engine when this client last read or wrote it. */
const storedDrafts = new Map<DraftKey, string>();

export function loadPreferences() {
  setPreferences(Object.fromEntries(ofDevice.all()) as Preferences);
  for (const [key, { value, base }] of unsaved.all()) {
    if (isDraft(key)) storedDrafts.set(key, base ?? "");
    setPreference(key as keyof Preferences, value as never, true);
  }
  return refreshPreferences();
}

/** Takes over what other clients have stored, such as a draft, but for what has changed here meanwhile. */
export async function refreshPreferences() {
  const began = clock;
  const stored = (await ask({ type: "preferences" })) as Preferences;
  const keys = [...new Set([...Object.keys(stored), ...Object.keys(preferences)])] as (keyof Preferences)[];
  const unchanged = keys.filter((key) => !isOfDevice(key) && (savedAt.get(key) ?? 0) <= began);
  for (const key of unchanged.filter(isDraft)) storedDrafts.set(key, stored[key] ?? "");
  const news = unchanged.filter((key) => JSON.stringify(stored[key]) !== JSON.stringify(preferences[key]));
  setPreferences(Object.fromEntries(news.map((key) => [key, stored[key]])) as Preferences);
}

/** Remembers a value across restarts. `undefined` forgets it. */
export function setPreference<Key extends keyof Preferences>(key: Key, value: Preferences[Key], always = false) {
  if (preferences[key] === value && !always) return;
  setPreferences({ [key]: value } as Preferences);
  if (isOfDevice(key)) return ofDevice.set(key, value);
  savedAt.set(key, Number.POSITIVE_INFINITY);
  keepUnsaved(key);
  scheduleWrite(key);
}

const keepUnsaved = (key: keyof Preferences) =>
  unsaved.set(key, { value: preferences[key], base: isDraft(key) ? storedDrafts.get(key) : undefined });

const RETRY_AFTER = 2 * SECOND;

const changed = new Set<keyof Preferences>();
/** The retry timer of each preference whose last write failed. */
const retries = new Map<keyof Preferences, ReturnType<typeof setTimeout>>();
let writing = false;

function scheduleWrite(key: keyof Preferences) {
  changed.add(key);
  if (!writing) void writeChanged();
}

/** One write at a time keeps them in order, and lets a burst of keystrokes share one. */
async function writeChanged() {
  writing = true;
  for (const key of changed) {
    changed.delete(key);
    clearTimeout(retries.get(key));
    try {
      await (isDraft(key) ? writeDraft(key) : ask({ type: "setPreference", key, value: preferences[key] ?? null }));
      retries.delete(key);
      if (changed.has(key)) keepUnsaved(key);
      else {
        savedAt.set(key, ++clock);
        unsaved.set(key, undefined);
      }
    } catch (failure) {
      // Only the first failure is shown, so that it can be dismissed while the disk is still full.
      if (!retries.has(key)) showError(failure);
      retries.set(key, setTimeout(scheduleWrite, RETRY_AFTER, key));
    }
  }
  writing = false;
}

/** If another client has written meanwhile, both texts are kept. */
async function writeDraft(key: DraftKey) {
  const text = preferences[key] ?? "";
  try {
    await ask({ type: "setDraft", key, text, base: storedDrafts.get(key) ?? "" });
    storedDrafts.set(key, text);
  } catch (failure) {
    if (!hasCode(failure, "conflict")) throw failure;
    const theirs = ((await ask({ type: "preferences" })) as Preferences)[key] ?? "";
    const mine = preferences[key] ?? "";
    storedDrafts.set(key, theirs);
    setPreference(key, mine.includes(theirs) ? mine : [theirs, mine].filter(Boolean).join("\n\n"), true);
  }
}
