import Keyboard from "lucide-solid/icons/keyboard";
import PanelLeft from "lucide-solid/icons/panel-left";
import Plus from "lucide-solid/icons/plus";
import Search from "lucide-solid/icons/search";
import { createEffect, createSignal, For, type JSX, on, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { ProjectId } from "../../bridge/model";
import { isBrowser } from "../../bridge/place";
import { IconButton } from "../../kit/Button";
import { formatNumber } from "../../kit/format";
import { shortcutLabel } from "../../kit/keys";
import { createMediaQuery, onDocument } from "../../kit/listen";
import { setPalette, showShortcuts } from "../../state/dialogs";
import { navigate, openSessionId, route, workspace } from "../../state/navigation";
import { preferences, setPreference } from "../../state/preferences";
import { createQuery } from "../../state/query";
import { needsUser, newestFirst } from "../../state/sessions";
import { NewNotes } from "../profile/NewNotes";
import { keepBranchFresh } from "./branch";
import { newSession, PAGES, THEMES } from "./links";

import { SessionList } from "./SessionList";
import "./sidebar.css";

export function Sidebar() {
  const narrow = createMediaQuery("(max-width: 799px)");
  const waiting = () => newestFirst().filter((it) => needsUser(it) && it.id !== openSessionId()).length;
  /** A small window hides the sidebar while a pane is open. The sidebar can then be opened as an overlay. */
  const [open, setOpen] = createSignal(narrow() && route()?.page === "new" && waiting() > 0);
  createEffect(on(route, () => setOpen(false), { defer: true }));
  onDocument("pointerdown", ({ target }) => {
    if (target instanceof Element && !target.closest(".sidebar, .sidebar-handle, [role=menu]")) setOpen(false);
  });
  keepBranchFresh();

  function closeOnEscape(event: KeyboardEvent) {
    if (event.key !== "Escape" || !open() || event.defaultPrevented) return;
    event.preventDefault();
    setOpen(false);
  }

  return (
    <>
      <span class="sidebar-handle" on:keydown={closeOnEscape}>
        <IconButton label="Sidebar" aria-expanded={open()} onClick={() => setOpen(!open())}>
          <PanelLeft />
        </IconButton>
        <Show when={!open() && waiting()}>
          {(count) => (
            <span class="count" role="status">
              {formatNumber(count())}
              <span class="visually-hidden"> waiting for you</span>
            </span>
          )}
        </Show>
      </span>
      <nav
        class="sidebar"
        classList={{ open: open(), narrow: narrow() }}
        aria-label="Sessions and pages"
        on:keydown={closeOnEscape}
      >
        <header title={workspace()?.dir}>
          <strong class="clipped">{workspace()?.project.name ?? "Frond"}</strong>
          <code class="clipped">{workspace()?.branch}</code>
        </header>
        <Link current={route()?.page === "new"} shortcut={isBrowser() ? undefined : "n"} onClick={newSession}>
          <Plus />
          New session
        </Link>
        <Link shortcut="k" onClick={() => setPalette("everything")}>
          <Search />
          Search
        </Link>
        <SessionList />
        <footer>
          <For each={PAGES}>
            {({ page, name, Icon }) => (
              <Link current={route()?.page === page} onClick={() => navigate({ page })}>
                <Icon />
                {name}
                <Show when={page === "knowledge" && workspace()?.project.id} keyed>
                  {(project) => <WaitingEntries project={project} />}
                </Show>
                <Show when={page === "profile"}>
                  <NewNotes />
                </Show>
              </Link>
            )}
          </For>
          <IconButton label="Keyboard shortcuts" onClick={showShortcuts}>
            <Keyboard />
          </IconButton>
          <ThemeChoice />
        </footer>
      </nav>
    </>
  );
}

function Link(props: { current?: boolean; shortcut?: string; onClick: () => void; children: JSX.Element }) {
  return (
    <button type="button" class="page-link" aria-current={props.current} onClick={() => props.onClick()}>
      {props.children}
      <Show when={props.shortcut}>
        {(key) => (
          <span class="shortcut" aria-hidden="true">
            {shortcutLabel(key())}
          </span>
        )}
      </Show>
    </button>
  );
}

/** If the entries cannot be listed, the Knowledge page says why. */
function WaitingEntries(props: { project: ProjectId }) {
  const knowledge = createQuery({
    topics: ["documents"],
    params: () => props.project,
    load: (project) => ask({ type: "listKnowledge", project, search: "", status: null, limit: 0 }),
  });
  return (
    <Show when={knowledge.value()?.counts.waiting}>
      {(waiting) => (
        <span class="count">
          {formatNumber(waiting())}
          <span class="visually-hidden"> waiting</span>
        </span>
      )}
    </Show>
  );
}

function ThemeChoice() {
  return (
    <div class="segments" role="radiogroup" aria-label="Theme">
      <For each={THEMES}>
        {(theme) => (
          <label title={theme.name}>
            <input
              type="radio"
              name="theme"
              aria-label={theme.name}
              checked={(preferences.theme ?? "system") === theme.value}
              onChange={() => setPreference("theme", theme.value)}
            />
            <theme.Icon />
          </label>
        )}
      </For>
    </div>
  );
}
