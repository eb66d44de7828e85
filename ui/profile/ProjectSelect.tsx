import { For, type JSX } from "solid-js";

export type ProjectChoice = { key: string; name: string };

/** A project's name, or its key where the name alone would not tell which one is meant. */
export function projectName(projects: ProjectChoice[], key: string): string {
  const name = projects.find((project) => project.key === key)?.name;
  return name && projects.filter((project) => project.name === name).length === 1 ? name : key;
}

/** Picks a project's key, or the empty string for every project. Its children are further options. */
export function ProjectSelect(props: {
  label: string;
  projects: ProjectChoice[];
  value: string;
  onValue: (key: string) => void;
  children?: JSX.Element;
}) {
  return (
    <select aria-label={props.label} onChange={(event) => props.onValue(event.currentTarget.value)}>
      <option value="">Every project</option>
      <For each={props.projects.map((project) => project.key)}>
        {(key) => (
          <option value={key} selected={key === props.value}>
            {projectName(props.projects, key)}
          </option>
        )}
      </For>
      {props.children}
    </select>
  );
}
