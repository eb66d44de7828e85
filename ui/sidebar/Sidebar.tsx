import Monitor from "lucide-solid/icons/monitor";
import Moon from "lucide-solid/icons/moon";
import Plus from "lucide-solid/icons/plus";
import Sun from "lucide-solid/icons/sun";
import User from "lucide-solid/icons/user";
import { For } from "solid-js";
import { go, place, workspace } from "../app/navigation";
import { prefer, preferences } from "../app/preferences";
import { shortcutLabel } from "../kit/keys";
import { SessionList } from "./SessionList";
import "./sidebar.css";

export function Sidebar() {
  return (
    <nav class="sidebar" aria-label="Sessions and pages">
      <header title={workspace()?.dir}>
        <strong class="clipped">{workspace()?.project.name ?? "Frond"}</strong>
        <code class="clipped">{workspace()?.branch}</code>
      </header>
      <button
        type="button"
        class="page-link"
        aria-current={place()?.page === "new"}
        onClick={() => go({ page: "new" })}
      >
        <Plus />
        New session
        <span class="shortcut" aria-hidden="true">
          {shortcutLabel("n")}
        </span>
      </button>
      <SessionList />
      <footer>
        <button
          type="button"
          class="page-link"
          aria-current={place()?.page === "profile"}
          onClick={() => go({ page: "profile" })}
        >
          <User />
          Profile
        </button>
        <ThemeChoice />
      </footer>
    </nav>
  );
}

const THEMES = [
  { value: "light", name: "Light", Icon: Sun },
  { value: "dark", name: "Dark", Icon: Moon },
  { value: "system", name: "System", Icon: Monitor },
] as const;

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
              onChange={() => prefer("theme", theme.value)}
            />
            <theme.Icon />
          </label>
        )}
      </For>
    </div>
  );
}
