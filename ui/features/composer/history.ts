import { createSignal } from "solid-js";
import { ask } from "../../bridge/engine";
import type { SessionId } from "../../bridge/model";
import { draftOf } from "../../state/draft";
import { report } from "../../state/errors";
import { prefer, preferences } from "../../state/preferences";

const REMEMBERED = 200;

/** Shows earlier prompts in the draft's place. Editing or sending one sets the draft aside, so it is never lost. */
export function createHistory(name: SessionId | "new") {
  const draft = draftOf(name);
  const [recalled, setRecalled] = createSignal<{ prompts: string[]; index: number }>();
  const aside = () => preferences[`draft:${name}:aside`];

  function text() {
    const shown = recalled();
    return shown?.prompts[shown.index] ?? draft.text();
  }

  async function load() {
    const session = name === "new" ? null : name;
    const own = await ask({ type: "ownPrompts", session, limit: REMEMBERED }).catch(report);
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
    if (recalled() && draft.text()) prefer(`draft:${name}:aside`, [draft.text(), aside()].filter(Boolean).join("\n\n"));
    draft.setText(typed);
    setRecalled(undefined);
  }

  function bringBack() {
    draft.put({ text: aside() ?? "", attachments: [] });
    prefer(`draft:${name}:aside`, undefined);
  }

  const browsing = () => recalled() !== undefined;
  return { text, write, earlier, later, browsing, leave: () => setRecalled(undefined), aside, bringBack };
}
