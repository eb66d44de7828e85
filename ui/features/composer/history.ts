import { createSignal } from "solid-js";
import { ask } from "../../bridge/engine";
import type { SessionId } from "../../bridge/model";
import { draftOf } from "../../state/draft";
import { showError } from "../../state/errors";
import { preferences, setPreference } from "../../state/preferences";

const MAX_PROMPTS = 200;

/** Lets the arrow keys recall earlier prompts. Editing or sending one stashes the draft, so that it is not lost. */
export function createHistory(name: SessionId | "new") {
  const draft = draftOf(name);
  const [recalled, setRecalled] = createSignal<{ prompts: string[]; index: number }>();
  const stashedDraft = () => preferences[`draft:${name}:aside`];

  function text() {
    const shown = recalled();
    return shown?.prompts[shown.index] ?? draft.text();
  }

  async function load() {
    const session = name === "new" ? null : name;
    const own = await ask({ type: "ownPrompts", session, limit: MAX_PROMPTS }).catch(showError);
    return [...new Set(own?.map((prompt) => prompt.text))].filter(Boolean);
  }

  async function earlier() {
    const before = draft.text();
    const prompts = recalled()?.prompts ?? (await load());
    const index = (recalled()?.index ?? -1) + 1;
    if (index < prompts.length && draft.text() === before) setRecalled({ prompts, index });
  }

  const later = () => setRecalled((now) => (now && now.index > 0 ? { ...now, index: now.index - 1 } : undefined));

  function write(typed: string) {
    if (recalled() && draft.text())
      setPreference(`draft:${name}:aside`, [draft.text(), stashedDraft()].filter(Boolean).join("\n\n"));
    draft.setText(typed);
    setRecalled(undefined);
  }

  function restoreDraft() {
    draft.put({ text: stashedDraft() ?? "", attachments: [] });
    setPreference(`draft:${name}:aside`, undefined);
  }

  const browsing = () => recalled() !== undefined;
  return { text, write, earlier, later, browsing, leave: () => setRecalled(undefined), stashedDraft, restoreDraft };
}
