import { createEffect, createMemo, For, on, Show } from "solid-js";

export type ProjectChoice = { key: string; name: string };

/** The option for a project that is not listed. No project has this key. */
export const OTHER_PROJECT = " ";

/** A rule or a note may belong to a project that has no session here. Such a project goes by its key. */
export const withProjects = (known: ProjectChoice[], keys: string[]): ProjectChoice[] => [
  ...known,
  ...keys.filter((key) => !known.some((project) => project.key === key)).map((key) => ({ key, name: key })),
];

/** A project's name, or its key where the name alone would not tell which one is meant. */
export function projectName(projects: ProjectChoice[], key: string): string {
  const name = projects.find((project) => project.key === key)?.name;
  return name && projects.filter((project) => project.name === name).length === 1 ? name : key;
}

/** Picks a project's key, or the empty string for every project. */
export function ProjectSelect(props: {
  label: string;
  projects: ProjectChoice[];
  value: string;
  onValue: (key: string) => void;
  offersAnother?: boolean;
}) {
  // The selected project stays an option when it leaves the list, or the browser would show a different one.
  const keys = createMemo(() =>
    [...new Set([...props.projects.map((project) => project.key), props.value])].filter((key) => key.trim()),
  );
  let select!: HTMLSelectElement;
  // The browser also changes the selection when options move.
  createEffect(on([keys, () => props.value], ([, value]) => (select.value = value)));
  return (
    <select ref={select} aria-label={props.label} onChange={(event) => props.onValue(event.currentTarget.value)}>
      <option value="">Every project</option>
      <For each={keys()}>{(key) => <option value={key}>{projectName(props.projects, key)}</option>}</For>
      <Show when={props.offersAnother}>
        <option value={OTHER_PROJECT}>Another project…</option>
      </Show>
    </select>
  );
}
