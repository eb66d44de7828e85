import { createEffect, createMemo, createSignal, on } from "solid-js";
import { ask } from "../../bridge/engine";
import type { SlashCommand } from "../../bridge/model";

export type Suggestion = { insert: string; name: string; hint?: string | null; description: string };

export const mention = (path: string) => (/\s/.test(path) ? `@"${path}"` : `@${path}`);

/** The command or mention that `before`, the text ahead of the caret, ends in. */
function tokenOf(before: string) {
  if (/^\/\S*$/.test(before)) return { kind: "Commands", start: 0, query: before.slice(1) };
  const found = /(?<![^\s(])@(?:"([^"\n]*)|([^\s"]*))$/.exec(before);
  return found ? { kind: "Files", start: found.index, query: found[1] ?? found[2] ?? "" } : undefined;
}

function matchingCommands(commands: SlashCommand[], query: string): Suggestion[] {
  const wanted = query.toLowerCase();
  const rank = ({ name }: SlashCommand) => (name.toLowerCase() === wanted ? -1 : name.toLowerCase().indexOf(wanted));
  return commands
    .filter(({ name }) => name.toLowerCase().includes(wanted))
    .sort((one, other) => rank(one) - rank(other))
    .map(({ name, hint, description }) => ({ insert: `/${name}`, name: `/${name}`, hint, description }));
}

function fileSuggestion(path: string): Suggestion {
  const cut = path.lastIndexOf("/", path.length - 2) + 1;
  return { insert: mention(path), name: path.slice(cut), description: path.slice(0, cut) };
}

export function createSuggestions(source: { dir?: string; commands: SlashCommand[] }) {
  const [before, setBefore] = createSignal("");
  const token = createMemo(() => tokenOf(before()));
  const [files, setFiles] = createSignal<Suggestion[]>([]);
  const [active, setActive] = createSignal(0);
  let search: Promise<void> | undefined;

  createEffect(
    on(token, (asked) => {
      setActive(0);
      search = undefined;
      if (asked?.kind !== "Files" || !source.dir) return void setFiles([]);
      search = ask({ type: "findFiles", dir: source.dir, query: asked.query })
        // A folder that cannot be listed gives no suggestions. The error is shown when the message is sent.
        .catch(() => [])
        .then((paths) => {
          if (token() !== asked) return;
          search = undefined;
          setFiles(paths.map(fileSuggestion));
          setActive(0);
        });
    }),
  );

  const list = createMemo(() => {
    const typed = token();
    if (!typed) return [];
    return typed.kind === "Files" ? files() : matchingCommands(source.commands, typed.query);
  });

  return {
    token,
    list,
    active,
    /** Suggests for the text ahead of the caret. */
    follow: (text: string) => void setBefore(text),
    close: () => void setBefore(""),
    move: (step: number) => setActive((index) => (index + step + list().length) % list().length),
    /** The running file search. Until it ends, the list belongs to an earlier keystroke. */
    pending: () => search,
  };
}

export type Suggestions = ReturnType<typeof createSuggestions>;
